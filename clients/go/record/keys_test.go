package record

import (
	"crypto/ed25519"
	"encoding/hex"
	"testing"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

func TestAKeyOfSmallOrderVouchesForNothing(t *testing.T) {
	// With R the base point and S = 1, the equation holds whenever the key times the hash is the identity.
	signature := must(hex.DecodeString(
		"5866666666666666666666666666666666666666666666666666666666666666" +
			"0100000000000000000000000000000000000000000000000000000000000000"))
	for order, text := range map[string]string{
		"1":               "0100000000000000000000000000000000000000000000000000000000000000",
		"1, spelt as p+1": "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
		"2":               "ecffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
		"4":               "0000000000000000000000000000000000000000000000000000000000000000",
		"8":               "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
	} {
		key := must(hex.DecodeString(text))
		forged := &pb.Receipt{KeyId: keyID(key), Signature: signature}
		for forged.Position < 200 && !ed25519.Verify(key, signedMessage(forged), signature) {
			forged.Position++
		}
		if forged.Position == 200 {
			t.Errorf("order %s: the test has forged nothing", order)
		}
		if (keyring{forged.KeyId: key}).vouchesFor(forged) {
			t.Errorf("order %s: a forgery is accepted", order)
		}
	}
}
