// Package testserver connects tests to the real server that `./run test` starts for them. It has
// the example plug-in, Hearts, installed.
package testserver

import (
	"os"
	"testing"

	tablewright "github.com/tablewright/tablewright/clients/go"
)

// Connect returns a client that closes with the test. With no server the test skips.
func Connect(t *testing.T) *tablewright.Client {
	t.Helper()
	address := os.Getenv("TABLEWRIGHT_TEST_ADDRESS")
	if address == "" {
		t.Skip("TABLEWRIGHT_TEST_ADDRESS does not name a running server")
	}
	client, err := tablewright.NewClient(address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}
