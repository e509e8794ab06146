// Outside-check judges a ledger with other people's code alone: sumdb's note and tlog, and torchwood's tile client.
// It reads a request in JSON. It prints the leaves that it has read from a server, or fails with the first fault.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"

	"filippo.io/torchwood"
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type request struct {
	// Keys are in the form that note.NewVerifier takes.
	Keys []string
	// Proofs are as records have them. A head alone is a proof with no leaves.
	Proofs []struct {
		Head   string
		Leaves []struct {
			Index int64
			Text  string
			Path  tlog.RecordProof
		}
	}
	// URL, if there is one, serves a ledger that must extend every head.
	URL    string
	APIKey apiKey
}

func main() {
	log.SetFlags(0)
	var given request
	check("request", json.NewDecoder(os.Stdin).Decode(&given))
	var earlier []tlog.Tree
	for _, proof := range given.Proofs {
		tree := open([]byte(proof.Head), given.Keys)
		for _, leaf := range proof.Leaves {
			check("inclusion", tlog.CheckRecord(leaf.Path, tree.N, tree.Hash, leaf.Index, tlog.RecordHash([]byte(leaf.Text))))
		}
		earlier = append(earlier, tree)
	}
	if given.URL != "" {
		read(context.Background(), given, earlier)
	}
}

func read(ctx context.Context, given request, earlier []tlog.Tree) {
	fetcher, err := torchwood.NewTileFetcher(given.URL, torchwood.WithHTTPClient(&http.Client{Transport: given.APIKey}))
	check("URL", err)
	head, err := fetcher.ReadEndpoint(ctx, "checkpoint")
	check("checkpoint", err)
	latest := open(head, given.Keys)
	for _, tree := range earlier {
		proof, err := tlog.ProveTree(latest.N, tree.N, torchwood.TileHashReaderWithContext(ctx, latest, fetcher))
		check("hash tiles", err)
		check("consistency", tlog.CheckTree(proof, latest.N, latest.Hash, tree.N, tree.Hash))
	}
	client, err := torchwood.NewClient(fetcher)
	check("client", err)
	// The client leaves a partial tile for a second call.
	for next := int64(0); next < latest.N; {
		for index, leaf := range client.Entries(ctx, latest, next) {
			fmt.Printf("%s\n", leaf)
			next = index + 1
		}
		check("entries", client.Err())
	}
}

func open(head []byte, keys []string) tlog.Tree {
	var verifiers []note.Verifier
	for _, key := range keys {
		verifier, err := note.NewVerifier(key)
		check("key", err)
		verifiers = append(verifiers, verifier)
	}
	signed, err := note.Open(head, note.VerifierList(verifiers...))
	check("signature", err)
	checkpoint, err := torchwood.ParseCheckpoint(signed.Text)
	check("head", err)
	return checkpoint.Tree
}

func check(step string, err error) {
	if err != nil {
		log.Fatalf("%s: %v", step, err)
	}
}

// apiKey is a transport that sends the key, if there is one.
type apiKey string

func (key apiKey) RoundTrip(request *http.Request) (*http.Response, error) {
	if key != "" {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+string(key))
	}
	return http.DefaultTransport.RoundTrip(request)
}
