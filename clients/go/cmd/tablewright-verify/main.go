// Tablewright-verify checks the records of games, with no server and no Python.
// It makes every check of `tablewright audit` that does not need the game's rules.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/tablewright/tablewright/clients/go/cmd/tablewright-verify/internal/report"
)

const usage = "Usage: tablewright-verify RECORD... [--public-key FILE] [--receipt FILE] [--player-key KEY] [--json]"

const help = usage + `

Check games' records: the chain, the signatures, the receipts, the clocks, the deals, and the proof that
the game is in the server's ledger. Where players sign, also check any cuts, and that what each player
signed is what was played. It does not check the game's rules: ` + "`tablewright audit`" + ` does.
A RECORD of - is standard input.

  --public-key FILE|KEY         Trust only this signer: the server's public keys, or one in base64
  --receipt FILE                Check that the game agrees with each receipt in this file
  --player-key [NAME=]FILE|KEY  Check that this key signed every move in its player's name, and whether it
                                cut the deals: a player's key file, or a public key in base64
  --json                        Print the report as JSON

The first three may be repeated. The exit code is 0 if all is sound, and 1 for a finding. It is 2 if no
--public-key vouches for a game, if a game cannot be judged, if a file cannot be read, or if a
--player-key has nothing to be checked against.
`

func main() {
	request, asJSON, err := parseArguments(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(help)
		return
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s\nTry --help.\n\nError: %s.\n", usage, report.Safe(err.Error()))
		os.Exit(2)
	}
	result := report.New(request)
	if asJSON {
		err = printJSON(result)
	} else {
		_, err = fmt.Print(result.Text())
		for _, sentence := range result.Errors {
			fmt.Fprintln(os.Stderr, "Error:", sentence)
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(2)
	}
	os.Exit(result.ExitCode)
}

func parseArguments(arguments []string) (request report.Request, asJSON bool, _ error) {
	request.Open = open
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&asJSON, "json", false, "")
	repeatable := func(name string, values *[]string) {
		flags.Func(name, "", func(value string) error { *values = append(*values, value); return nil })
	}
	repeatable("public-key", &request.PublicKeys)
	repeatable("receipt", &request.Receipts)
	repeatable("player-key", &request.PlayerKeys)
	// Package flag stops at the first record, and options may follow it.
	for len(arguments) > 0 {
		if err := flags.Parse(arguments); err != nil {
			return request, false, err
		}
		rest, records := flags.Args(), min(flags.NArg(), 1)
		if taken := len(arguments) - len(rest); taken > 0 && arguments[taken-1] == "--" {
			records = len(rest)
		}
		request.Records, arguments = append(request.Records, rest[:records]...), rest[records:]
	}
	if len(request.Records) == 0 {
		return request, false, errors.New("give at least one RECORD")
	}
	return request, asJSON, nil
}

// open expands a `~`, which a shell leaves alone after `NAME=`.
func open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(os.Stdin), nil
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	return os.Open(path)
}

// printJSON escapes what package json leaves as it is, but could steer a terminal.
func printJSON(result *report.Report) error {
	text, err := json.MarshalIndent(result, "", "  ")
	if err == nil {
		_, err = fmt.Println(report.SafeJSON(string(text)))
	}
	return err
}
