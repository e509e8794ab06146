package record

import (
	"crypto/ed25519"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/tablewright/tablewright/clients/go/internal/signed"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

type keyring map[string]ed25519.PublicKey

func newKeyring(keys []*pb.PublicKey) (keyring, error) {
	ring := keyring{}
	for _, key := range keys {
		if len(key.GetPublicKey()) != ed25519.PublicKeySize || keyID(key.GetPublicKey()) != key.GetKeyId() {
			return nil, unreadable(fmt.Errorf("key %.16q does not match its id", key.GetKeyId()))
		}
		ring[key.GetKeyId()] = key.GetPublicKey()
	}
	return ring, nil
}

func (ring keyring) messages() (keys []*pb.PublicKey) {
	for _, id := range slices.Sorted(maps.Keys(ring)) {
		keys = append(keys, &pb.PublicKey{KeyId: id, PublicKey: ring[id]})
	}
	return keys
}

func keyID(key []byte) string { return signed.Fingerprint(key) }

// vouchesFor reports whether a key of the ring signed the receipt. An entry's signature is that of its receipt.
func (ring keyring) vouchesFor(receipt *pb.Receipt) bool {
	return receipt.GetPosition() >= 0 && signed.Verifies(ring[receipt.GetKeyId()], signedMessage(receipt), receipt.GetSignature())
}

func signedMessage(receipt *pb.Receipt) []byte {
	message := []byte("tablewright/v1/entry" + receipt.GetGameId())
	message = binary.BigEndian.AppendUint32(message, uint32(receipt.GetPosition()))
	return append(message, receipt.GetDigest()...)
}
