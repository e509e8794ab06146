package tablewright

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"google.golang.org/grpc"

	"github.com/tablewright/tablewright/clients/go/internal/formats"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

var errNotRegular = errors.New("it is not a regular file")

// Record fetches the signed record of a refereed game that is over.
func (g *Game) Record(ctx context.Context) ([]byte, error) {
	if g.isOpen() {
		return nil, errOpenGame
	}
	whole, err := call(ctx, g.client, g.client.getWholeRecord, &pb.GetRecordRequest{GameId: g.id, Token: g.Token()})
	if err != nil {
		return nil, err
	}
	return whole.GetChunk(), nil
}

// getWholeRecord joins the stream into one reply, so that a retry starts again from the first chunk.
func (c *Client) getWholeRecord(ctx context.Context, request *pb.GetRecordRequest, _ ...grpc.CallOption) (*pb.GetRecordResponse, error) {
	stream, err := c.stub.GetRecord(ctx, request)
	if err != nil {
		return nil, err
	}
	whole := &pb.GetRecordResponse{}
	for {
		reply, err := stream.Recv()
		if err == io.EOF {
			return whole, nil
		}
		if err != nil {
			return nil, err
		}
		whole.Chunk = append(whole.Chunk, reply.GetChunk()...)
	}
}

// RecordText is [Game.Record] as text, as [Game.SaveRecord] writes it.
func (g *Game) RecordText(ctx context.Context) (string, error) {
	record, err := g.Record(ctx)
	return string(record), err
}

// ReceiptText is [Game.Receipt] as text, as [Game.SaveReceipt] writes it. A handle from [Client.Sit]
// also gives every receipt that it has signed, one after another in the order of their positions.
// In an event, the first has the ledger's head.
func (g *Game) ReceiptText() (string, error) {
	if g.isOpen() {
		return "", errOpenGame
	}
	receipts := []*pb.Receipt{g.Receipt()}
	if g.signer != nil {
		receipts = g.signer.receiptsWith(receipts[0])
	}
	var all strings.Builder
	for index, receipt := range receipts {
		file := formats.FromReceipt(receipt)
		if index == 0 && g.signer != nil {
			file.LedgerHead = g.signer.ledgerHead
		}
		text, err := jsonText(file)
		if err != nil {
			return "", err
		}
		all.WriteString(text)
	}
	return all.String(), nil
}

// SaveRecord saves [Game.Record] for `tablewright audit`. The usual name is GAME_ID.record.jsonl.
// Like every file that this package saves, it is written whole or not at all, and replaces only
// an empty file or one of the same kind.
func (g *Game) SaveRecord(ctx context.Context, path string) error {
	record, err := g.RecordText(ctx)
	if err != nil {
		return err
	}
	return save(path, "record", record)
}

// SaveReceipt saves [Game.ReceiptText] for `tablewright audit --receipt`. Where players sign, the file
// also keeps the receipts that it has.
func (g *Game) SaveReceipt(path string) error {
	receipt, err := g.ReceiptText()
	if err != nil {
		return err
	}
	// A file that may not be replaced is not read, and the save says why.
	if g.Roster() != nil && checkReplaceable(path, "receipt") == nil {
		held, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("tablewright: cannot save %s: %w", path, err)
		}
		receipt = eachObjectOnce(string(held) + receipt)
	}
	return save(path, "receipt", receipt)
}

func eachObjectOnce(text string) string {
	var kept strings.Builder
	seen := map[string]bool{}
	for object := range strings.SplitAfterSeq(text, "}\n") {
		if !seen[object] {
			seen[object] = true
			kept.WriteString(object)
		}
	}
	return kept.String()
}

// SaveSheet saves [Game.Sheet] for `tablewright audit` and `tablewright replay`.
func (g *Game) SaveSheet(path string) error {
	sheet, err := g.Sheet()
	if err != nil {
		return err
	}
	return save(path, "sheet", sheet)
}

// SavePublicKeys saves [Client.PublicKeys] for `tablewright audit --public-key`. The usual name is public-keys.json.
func (c *Client) SavePublicKeys(ctx context.Context, path string) error {
	keys, err := c.PublicKeys(ctx)
	if err != nil {
		return err
	}
	text, err := jsonText(formats.FromPublicKeys(keys))
	if err != nil {
		return err
	}
	return save(path, "public-keys", text)
}

// jsonText writes the same bytes as every other client, so that a shared file gets each receipt once.
func jsonText(document any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(document)
	return escapeToASCII(text.String()), err
}

func save(path, kind, text string) error {
	err := checkReplaceable(path, kind)
	if err == nil {
		err = writeWhole(path, text, 0o666, os.Rename)
	}
	if err != nil {
		return fmt.Errorf("tablewright: cannot save %s: %w", path, err)
	}
	return nil
}

// checkReplaceable allows only an empty file or one of the same kind, so a wrong path costs no key or log.
func checkReplaceable(path, kind string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	own := `^\{\s*"format":\s*"tablewright-` + kind + `"`
	if kind == "sheet" {
		own = `^game [^\n]*\nplayers `
	}
	start, err := io.ReadAll(io.LimitReader(file, 256))
	if len(start) > 0 && !regexp.MustCompile(own).Match(start) {
		return fmt.Errorf("it is neither empty nor a %s file, so it is not replaced", kind)
	}
	return err
}

func writeWhole(path, text string, mode fs.FileMode, putInPlace func(draft, path string) error) error {
	// Not os.CreateTemp, whose mode ignores the umask: most of these files are meant to be handed on.
	draft := filepath.Join(filepath.Dir(path), ".tablewright-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return putInPlace(draft, path)
}
