// League runs a night of duplicate Pepper for twelve players, one of whom never comes. It publishes
// a folder with the records, the server's public keys, and a page of standings that anyone can
// recompute from those. The command `tablewright` must be on the PATH.
//
//	go run ./example/league [-server ADDRESS] [-folder FOLDER]
package main

import (
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	tablewright "github.com/tablewright/tablewright/clients/go"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

const (
	rounds = 3
	noShow = "Lou"
)

var names = []string{"Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lou"}

// In a real league each player keeps their own key, and the site knows only its public half.
type player struct {
	name string
	key  *tablewright.PlayerKey
}

func main() {
	address := flag.String("server", "localhost:50051", "the referee's address")
	folder := flag.String("folder", "league-night", "the new folder to publish in")
	flag.Parse()
	check(os.Mkdir(*folder, 0o777))

	ctx := context.Background()
	client, err := tablewright.NewClient(*address, tablewright.WithAPIKey(os.Getenv("TABLEWRIGHT_API_KEY")))
	check(err)
	defer client.Close()

	var players []player
	for _, name := range names {
		players = append(players, player{name, tablewright.GeneratePlayerKey()})
	}
	event := time.Now().Format("night-2006-01-02-150405")
	var games []*tablewright.Game
	for range rounds {
		// Pairings are the site's business. This one draws lots.
		rand.Shuffle(len(players), func(i, j int) { players[i], players[j] = players[j], players[i] })
		games = append(games, playRound(ctx, client, event, slices.Collect(slices.Chunk(players, 4)))...)
	}
	publish(ctx, client, games, *folder)
}

// playRound gives every table the same deals, and returns the host's handles once all have finished.
func playRound(ctx context.Context, client *tablewright.Client, event string, tables [][]player) []*tablewright.Game {
	round := &pb.CreateGamesRequest{SameDeals: true}
	for _, table := range tables {
		request := &pb.CreateGameRequest{
			Ruleset:     "pepper",
			TableRules:  map[string]string{"hand_limit": "4"},
			Event:       event,
			Clock:       &pb.Clock{MoveMs: 60_000}, // So that a player who walks off cannot hold up the round.
			PlayersSign: true,
			Hints:       pb.Hints_HINTS_QUICK, // Only for choose, below. People would get none.
		}
		for _, player := range table {
			request.Players = append(request.Players, player.name)
			request.PlayerKeys = append(request.PlayerKeys, player.key.PublicKey())
		}
		round.Requests = append(round.Requests, request)
	}
	games, err := client.CreateGames(ctx, round)
	check(err)

	var playing sync.WaitGroup
	for number, host := range games {
		for seat, player := range tables[number] {
			if player.name == noShow {
				// Nothing is dealt while a seat is empty, so the host hands this one to the bot.
				_, err := host.Leave(ctx, tablewright.ForSeat(int32(seat)), tablewright.WithNote("No-show."))
				check(err)
			} else {
				playing.Go(func() { player.play(ctx, client, host.ID(), host.Tokens().Seats[seat]) })
			}
		}
	}
	playing.Wait()
	return games
}

// play needs only an invitation and the player's key, so it could run on the player's own machine.
func (p player) play(ctx context.Context, client *tablewright.Client, gameID, invitation string) {
	game, err := client.Sit(ctx, gameID, invitation, p.key)
	check(err)
	for _, err := range game.Watch(ctx) {
		check(err)
		if game.MayMove() {
			action, err := choose(ctx, game)
			check(err)
			_, err = game.Apply(ctx, action)
			check(err)
		}
	}
}

// choose stands in for a person: it takes the quick bot's hint, unless another move catches its eye.
func choose(ctx context.Context, game *tablewright.Game) (*pb.Action, error) {
	for legal, err := range game.LegalActions(ctx) {
		if err != nil || rand.N(25) == 0 {
			return legal.GetAction(), err
		}
	}
	return game.Suggest(ctx)
}

// publish works out the standings from the saved files alone, as any reader of them can.
func publish(ctx context.Context, client *tablewright.Client, games []*tablewright.Game, folder string) {
	check(client.SavePublicKeys(ctx, filepath.Join(folder, "public-keys.json")))
	standings := exec.Command("tablewright", "standings",
		"--event", games[0].Setup().Event, "--public-key", "public-keys.json", "--html", "standings.html")
	for _, game := range games {
		record := game.ID() + ".record.jsonl"
		check(game.SaveRecord(ctx, filepath.Join(folder, record)))
		standings.Args = append(standings.Args, record)
	}
	standings.Dir, standings.Stdout, standings.Stderr = folder, os.Stdout, os.Stderr
	check(standings.Run())
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
