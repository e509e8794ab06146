package signed

import "crypto/ed25519"

// Verifies accepts just the signatures that libsodium does.
func Verifies(key, message, signature []byte) bool {
	return IsStrong(key) && ed25519.Verify(key, message, signature) && IsStrong(signature[:32])
}
