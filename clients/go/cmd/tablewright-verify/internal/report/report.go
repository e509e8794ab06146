// Package report checks what a person brings, and tells the result. The command and the page share it.
// Its JSON has the fields of `tablewright audit --json`, which docs/findings.md describes.
package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tablewright/tablewright/clients/go/record"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// Request holds the command's arguments.
type Request struct {
	Records, PublicKeys, Receipts, PlayerKeys []string
	// Open gives the file that an argument names.
	Open func(name string) (io.ReadCloser, error)
}

// Report is the answer to a request.
type Report struct {
	Games         []*Game        `json:"games"`
	RoundFindings []roundFinding `json:"log_findings"`
	// NotGiven are the games that share their deals with these, and are not among them.
	NotGiven []string `json:"not_given"`
	// Errors are sentences on what could not be checked. They say nothing against a game, and are safe to print.
	Errors   []string `json:"errors"`
	ExitCode int      `json:"-"`
}

// New checks every record of a request.
func New(request Request) *Report {
	r := &Report{Games: []*Game{}, RoundFindings: []roundFinding{}, NotGiven: []string{}, Errors: []string{}}
	given, err := readEvidence(request)
	if err != nil {
		r.fail("%v.", err)
		return r
	}
	for _, name := range request.Records {
		add := func(file io.Reader) (int, error) { return r.addGames(file, name, given) }
		if _, err := readFile(request, name, asRecord, add); err != nil {
			r.fail("%v.", err)
		}
	}
	r.noteGamesNotGiven()
	r.addMissingGames(given)
	if r.compareRounds(); len(r.RoundFindings) > 0 && len(r.Errors) == 0 {
		r.ExitCode = standings[unsound].exitCode
	}
	for _, game := range r.Games {
		if len(r.Errors) == 0 {
			r.ExitCode = max(r.ExitCode, standings[game.Verdict].exitCode)
		}
	}
	// A finding may be the very reason why a key is not seen, so these errors do not outrank it.
	code := r.ExitCode
	for _, key := range given.players {
		r.checkAnswered(key)
	}
	if code != 0 {
		r.ExitCode = code
	}
	return r
}

func (r *Report) fail(format string, values ...any) {
	if message := Safe(capitalised(fmt.Sprintf(format, values...))); !slices.Contains(r.Errors, message) {
		r.Errors, r.ExitCode = append(r.Errors, message), 2
	}
}

// addGames adds those of one file, and counts them.
func (r *Report) addGames(file io.Reader, name string, given *evidence) (number int, _ error) {
	for verdict, err := range record.Judge(file, given.Trust) {
		if err != nil {
			return number, err
		}
		number++
		game := describe(verdict, given.players)
		game.Source, game.Number = &name, new(number)
		r.Games = append(r.Games, game)
		r.doubt(verdict.BadReceipts, given)
	}
	return number, nil
}

func (r *Report) doubt(receipts []*pb.Receipt, given *evidence) {
	for _, receipt := range receipts {
		r.fail("A receipt in %s is no evidence. It is forged or damaged, or its key %.16q is not one that you gave.",
			given.fileOf[receipt], receipt.GetKeyId())
	}
}

// addMissingGames adds those that have a genuine receipt and no record.
func (r *Report) addMissingGames(given *evidence) {
	keys, recorded := slices.Clone(given.Keys), map[string]bool{}
	for _, game := range r.Games {
		if recorded[game.GameID] = true; len(given.Keys) == 0 {
			keys = append(keys, game.verdict.Keys...)
		}
	}
	missing := map[string]*Game{}
	for _, receipt := range given.Receipts {
		id := receipt.GetGameId()
		if recorded[id] {
			continue
		}
		if !record.IsGenuine(receipt, keys) {
			r.doubt([]*pb.Receipt{receipt}, given)
			continue
		}
		if missing[id] == nil {
			message := fmt.Sprintf("a receipt in %s shows that this game was played, but no record that can be read holds it", given.fileOf[receipt])
			missing[id] = describe(&record.Verdict{Game: record.Game{ID: id}, Finding: &record.Finding{Reason: "GAME_MISSING", Message: message}}, nil)
			r.Games = append(r.Games, missing[id])
		}
		missing[id].ReceiptsChecked++
	}
}

// checkAnswered keeps a report from passing for a key's, if it has checked nothing against that key.
func (r *Report) checkAnswered(key playerKey) {
	games, isFound, isNameFound, unsigned := "these games", false, false, 0
	for _, game := range r.Games {
		if game.isToldInPart() {
			games = "these games, as far as they are sound"
		}
		for _, check := range game.PlayerKeys {
			if check.given != key {
				continue
			}
			isFound, isNameFound = true, isNameFound || key.isFor(game.Players[check.Seat])
			if game.Signing == nil {
				unsigned++
			}
		}
	}
	switch {
	case !isFound && key.name == "":
		r.fail("The key %s is in none of %s.", key.fingerprint(), games)
	case !isFound:
		r.fail("The key %s is in none of %s, nor is a player named '%s'.", key.fingerprint(), games, key.name)
	case key.name != "" && !isNameFound:
		r.fail("No player is named '%s' in %s, though the key %s has a seat.", key.name, games, key.fingerprint())
	}
	if unsigned > 0 {
		r.fail("Players did not sign in %s of '%s', so the key %s shows nothing there.", counted(unsigned, "game"), key.name, key.fingerprint())
	}
}
