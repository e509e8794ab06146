// Example plays a whole game of Pepper and of Ginny-O, and saves and verifies their records.
//
//	go run ./example [ADDRESS [FOLDER]]
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	tablewright "github.com/tablewright/tablewright/clients/go"
	"github.com/tablewright/tablewright/clients/go/record"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

func main() {
	address, folder := "localhost:50051", "."
	if len(os.Args) > 1 {
		address = os.Args[1]
	}
	if len(os.Args) > 2 {
		folder = os.Args[2]
	}
	if err := run(context.Background(), address, folder); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, address, folder string) error {
	client, err := tablewright.NewClient(address, tablewright.WithAPIKey(os.Getenv("TABLEWRIGHT_API_KEY")))
	if err != nil {
		return err
	}
	defer client.Close()

	for _, request := range []*pb.CreateGameRequest{
		{Ruleset: "pepper", Players: []string{"North", "East", "South", "West"}},
		{Ruleset: "ginny-o", Players: []string{"North", "South"}},
	} {
		host, err := client.CreateGame(ctx, request)
		if err != nil {
			return err
		}
		if err := playAllSeats(ctx, client, host); err != nil {
			return err
		}
		last, err := host.CatchUp(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("%s: scores %v after %d moves, won by side %v\n",
			request.Ruleset, last.Scores, last.Position, last.Outcome.Winners)
		if err := keepProof(ctx, client, host, filepath.Join(folder, host.ID())); err != nil {
			return err
		}
	}
	return client.SavePublicKeys(ctx, filepath.Join(folder, "public-keys.json"))
}

func playAllSeats(ctx context.Context, client *tablewright.Client, host *tablewright.Game) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make(chan error, len(host.Tokens().Seats))
	for _, token := range host.Tokens().Seats {
		go func() { results <- playSeat(ctx, client, host.ID(), token) }()
	}
	for range host.Tokens().Seats {
		if err := <-results; err != nil {
			return err
		}
	}
	return nil
}

// playSeat knows only the game's id and its own token, so it could run on another machine.
func playSeat(ctx context.Context, client *tablewright.Client, gameID, token string) error {
	game, err := client.JoinGame(ctx, gameID, token)
	if err != nil {
		return err
	}
	for _, err := range game.Watch(ctx) {
		if err != nil {
			return err
		}
		if !game.MayMove() {
			continue
		}
		action, err := game.Suggest(ctx)
		if err != nil {
			return err
		}
		// If somebody resigned meanwhile, the state is stale, and the watch brings the news.
		if _, err := game.Apply(ctx, action); err != nil && !errors.Is(err, tablewright.ErrStaleState) {
			return err
		}
	}
	return nil
}

func keepProof(ctx context.Context, client *tablewright.Client, game *tablewright.Game, stem string) error {
	path := stem + ".record.jsonl"
	if err := errors.Join(game.SaveRecord(ctx, path), game.SaveReceipt(stem+".receipt.json")); err != nil {
		return err
	}
	keys, err := client.PublicKeys(ctx)
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := record.Verify(file, record.Trust{Keys: keys, Receipts: []*pb.Receipt{game.Receipt()}}); err != nil {
		return err
	}
	fmt.Println("saved and verified", path)
	return nil
}
