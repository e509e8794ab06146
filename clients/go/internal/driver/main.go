// Driver lets the conformance suite work the client. clients/conformance/README.md gives its protocol.
package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"os"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	tablewright "github.com/tablewright/tablewright/clients/go"
	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

type command struct {
	Do, Game, Feed, GameID, Token, Key, Note, Kind, Path, Address, APIKey string

	Games                           []string
	Text                            *string
	TLS                             *tlsFiles
	TimeoutMs, RetryForMs           *int64
	Ms                              int64
	Seat, From                      *int32
	Request, State, Action, Include json.RawMessage
	Level                           json.RawMessage
}

type tlsFiles struct{ CA, Cert, Key string }

type answer map[string]any

type pulled[Reply any] struct {
	next func() (Reply, error, bool)
	stop func()
}

func pull[Reply any](replies iter.Seq2[Reply, error]) pulled[Reply] {
	next, stop := iter.Pull2(replies)
	return pulled[Reply]{next, stop}
}

type driver struct {
	client  *tablewright.Client
	games   map[string]*tablewright.Game
	watches map[string]pulled[*pb.Update]
	feeds   map[string]pulled[*pb.WatchGamesResponse]
	keys    map[string]*tablewright.PlayerKey
}

var classes = map[string]error{
	"unavailable":       tablewright.ErrUnavailable,
	"invalid_request":   tablewright.ErrInvalidRequest,
	"illegal_action":    tablewright.ErrIllegalAction,
	"stale_state":       tablewright.ErrStaleState,
	"unauthenticated":   tablewright.ErrUnauthenticated,
	"permission_denied": tablewright.ErrPermissionDenied,
	"not_found":         tablewright.ErrNotFound,
	"already_exists":    tablewright.ErrAlreadyExists,
	"limit_exceeded":    tablewright.ErrLimitExceeded,
	"data_loss":         tablewright.ErrDataLoss,
	"server_fault":      tablewright.ErrServerFault,
}

func main() {
	d := driver{keys: map[string]*tablewright.PlayerKey{}}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var c command
		if err := in.Decode(&c); err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		reply, err := d.do(context.Background(), c)
		if err != nil {
			reply = answer{"error": describe(err)}
		}
		if err := out.Encode(reply); err != nil {
			log.Fatal(err)
		}
	}
}

func (d *driver) do(ctx context.Context, c command) (answer, error) {
	game := d.games[c.Game]
	var include *pb.Include
	if c.Include != nil {
		include = decode(c.Include, &pb.Include{})
	}
	options := []tablewright.MoveOption{tablewright.WithNote(c.Note), tablewright.Including(include)}
	if c.Seat != nil {
		options = append(options, tablewright.ForSeat(*c.Seat))
	}
	hold := func(game *tablewright.Game, err error) (answer, error) {
		if err != nil {
			return nil, err
		}
		d.games[c.Game] = game
		return holdings(game), nil
	}
	switch c.Do {
	case "connect":
		return answer{}, d.connect(c)
	case "rulesets":
		rulesets, err := d.client.Rulesets(ctx)
		all := []json.RawMessage{}
		for _, ruleset := range rulesets {
			all = append(all, encode(ruleset))
		}
		return answer{"rulesets": all}, err
	case "create":
		game, err := d.client.CreateGame(ctx, decode(c.Request, &pb.CreateGameRequest{}))
		if err != nil {
			return nil, err
		}
		return d.holdCreated(c.Game, game), nil
	case "create_games":
		return d.createGames(ctx, c)
	case "join":
		if include != nil {
			return hold(d.client.JoinGameIncluding(ctx, c.GameID, c.Token, include))
		}
		return hold(d.client.JoinGame(ctx, c.GameID, c.Token))
	case "new_key":
		d.keys[c.Key] = tablewright.GeneratePlayerKey()
		return answer{"publicKey": d.keys[c.Key].PublicKey()}, nil
	case "load_key":
		key, err := tablewright.LoadPlayerKey(c.Path)
		if err != nil {
			return nil, err
		}
		d.keys[c.Key] = key
		return answer{"publicKey": key.PublicKey()}, nil
	case "save_key":
		return answer{}, d.keys[c.Key].Save(c.Path)
	case "sit":
		if include != nil {
			return hold(d.client.SitIncluding(ctx, c.GameID, c.Token, d.keys[c.Key], include))
		}
		return hold(d.client.Sit(ctx, c.GameID, c.Token, d.keys[c.Key]))
	case "resume":
		state, err := c.storedState()
		if err != nil {
			return nil, err
		}
		return hold(d.client.ResumeGame(ctx, state, c.Token))
	case "look":
		reply := holdings(game)
		reply["mayMove"] = game.MayMove()
		if left, runs := game.TimeLeft(); runs {
			reply["timeLeftMs"] = left.Milliseconds()
		}
		if game.Receipt() != nil {
			reply["receipt"] = encode(game.Receipt())
		}
		return reply, nil
	case "apply":
		return updated(game.Apply(ctx, decode(c.Action, &pb.Action{}), options...))
	case "relay":
		return updated(game.Relay(ctx, *c.Seat, decode(c.Action, &pb.Action{}), tablewright.Including(include)))
	case "leave":
		return updated(game.Leave(ctx, options...))
	case "come_back":
		return updated(game.ComeBack(ctx, options...))
	case "pause":
		return updated(game.Pause(ctx))
	case "resume_play":
		return updated(game.Resume(ctx))
	case "give_time":
		return updated(game.GiveTime(ctx, *c.Seat, time.Duration(c.Ms)*time.Millisecond))
	case "replace_token":
		token, err := replaceToken(ctx, game, c.Seat)
		return answer{"token": token}, err
	case "replace_host_token":
		token, err := game.ReplaceHostToken(ctx)
		return answer{"token": token}, err
	case "list_games":
		games, err := encodeAll(d.client.ListGames(ctx, decode(c.Request, &pb.ListGamesRequest{})))
		return answer{"games": games}, err
	case "view":
		view, err := game.ViewOf(ctx, *c.Seat)
		return answer{"view": encode(view)}, err
	case "legal_actions":
		actions, err := encodeAll(game.LegalActions(ctx, options...))
		return answer{"actions": actions}, err
	case "check":
		checked, err := game.Check(ctx, decode(c.Action, &pb.Action{}), options...)
		return answer{"legalAction": encode(checked)}, err
	case "suggest":
		if c.Level != nil {
			asked := decode(fmt.Appendf(nil, `{"level": %s}`, c.Level), &pb.SuggestActionRequest{})
			options = append(options, tablewright.WithLevel(asked.Level))
		}
		action, err := game.Suggest(ctx, options...)
		return answer{"action": encode(action)}, err
	case "catch_up":
		if include != nil {
			return updated(game.CatchUpIncluding(ctx, include))
		}
		return updated(game.CatchUp(ctx))
	case "watch":
		d.watches[c.Game] = pull(startWatch(ctx, game, c.From, include))
		return answer{}, nil
	case "next":
		if update, err, more := d.watches[c.Game].next(); more {
			return updated(update, err)
		}
		return answer{"done": true}, nil
	case "unwatch":
		d.watches[c.Game].stop()
		return answer{}, nil
	case "watch_games":
		d.feeds[c.Feed] = pull(d.client.WatchGames(ctx, decode(c.Request, &pb.WatchGamesRequest{})))
		return answer{}, nil
	case "next_game":
		if reply, err, more := d.feeds[c.Feed].next(); more {
			return answer{"reply": encode(reply)}, err
		}
		return answer{"done": true}, nil
	case "unwatch_games":
		d.feeds[c.Feed].stop()
		return answer{}, nil
	case "play":
		return updated(play(ctx, game))
	case "text":
		text, err := asText(ctx, game, c.Kind)
		return answer{"text": text}, err
	case "save":
		return answer{}, save(ctx, game, c.Kind, c.Path)
	case "save_public_keys":
		return answer{}, d.client.SavePublicKeys(ctx, c.Path)
	}
	return nil, fmt.Errorf("unknown command %q", c.Do)
}

func (d *driver) createGames(ctx context.Context, c command) (answer, error) {
	games, err := d.client.CreateGames(ctx, decode(c.Request, &pb.CreateGamesRequest{}))
	if err != nil {
		return nil, err
	}
	created, ids := []answer{}, []string{}
	for index, game := range games {
		ids = append(ids, game.ID())
		if index < len(c.Games) {
			created = append(created, d.holdCreated(c.Games[index], game))
		}
	}
	round := append([]string{}, games[len(games)-1].Setup().GetRound()...)
	return answer{"created": created, "gameIds": ids, "round": round}, nil
}

func (d *driver) holdCreated(name string, game *tablewright.Game) answer {
	d.games[name] = game
	reply := holdings(game)
	if game.Tokens() != nil {
		reply["gameId"] = game.ID()
	}
	return reply
}

func (d *driver) connect(c command) (err error) {
	for _, w := range d.watches {
		w.stop()
	}
	for _, feed := range d.feeds {
		feed.stop()
	}
	if d.client != nil {
		d.client.Close()
	}
	d.games, d.watches = map[string]*tablewright.Game{}, map[string]pulled[*pb.Update]{}
	d.feeds = map[string]pulled[*pb.WatchGamesResponse]{}
	options := []tablewright.ClientOption{tablewright.WithAPIKey(c.APIKey)}
	if c.TimeoutMs != nil {
		options = append(options, tablewright.WithTimeout(time.Duration(*c.TimeoutMs)*time.Millisecond))
	}
	if c.RetryForMs != nil {
		options = append(options, tablewright.WithRetryFor(time.Duration(*c.RetryForMs)*time.Millisecond))
	}
	if c.TLS != nil {
		config, err := c.TLS.load()
		if err != nil {
			return err
		}
		options = append(options, tablewright.WithTLS(config))
	}
	d.client, err = tablewright.NewClient(c.Address, options...)
	return err
}

func (files tlsFiles) load() (*tls.Config, error) {
	config := &tls.Config{}
	if files.CA != "" {
		pem, err := os.ReadFile(files.CA)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM(pem)
	}
	if files.Cert != "" {
		pair, err := tls.LoadX509KeyPair(files.Cert, files.Key)
		if err != nil {
			return nil, err
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func holdings(game *tablewright.Game) answer {
	held := answer{"update": encode(game.Update())}
	if game.Sides() != nil {
		held["sides"] = game.Sides()
	}
	if game.Tokens() != nil {
		held["tokens"] = game.Tokens()
	}
	return held
}

func replaceToken(ctx context.Context, game *tablewright.Game, seat *int32) (string, error) {
	if seat == nil {
		return game.ReplaceSpectatorToken(ctx)
	}
	return game.ReplaceToken(ctx, *seat)
}

func startWatch(ctx context.Context, game *tablewright.Game, from *int32, include *pb.Include) iter.Seq2[*pb.Update, error] {
	switch {
	case include != nil:
		return game.WatchIncluding(ctx, *cmp.Or(from, &game.Update().Position), include)
	case from != nil:
		return game.WatchFrom(ctx, *from)
	}
	return game.Watch(ctx)
}

func play(ctx context.Context, game *tablewright.Game) (*pb.Update, error) {
	for _, err := range game.Watch(ctx) {
		if err != nil {
			return nil, err
		}
		if !game.MayMove() {
			continue
		}
		action, err := game.Suggest(ctx)
		if err != nil {
			return nil, err
		}
		if _, err := game.Apply(ctx, action); err != nil {
			return nil, err
		}
	}
	return game.Update(), nil
}

func (c command) storedState() (*pb.State, error) {
	if c.Text != nil {
		return tablewright.ParseState(*c.Text)
	}
	return decode(c.State, &pb.State{}), nil
}

func asText(ctx context.Context, game *tablewright.Game, kind string) (string, error) {
	switch kind {
	case "record":
		return game.RecordText(ctx)
	case "receipt":
		return game.ReceiptText()
	case "state":
		return game.StateText()
	}
	return "", fmt.Errorf("unknown kind of text %q", kind)
}

func save(ctx context.Context, game *tablewright.Game, kind, path string) error {
	switch kind {
	case "record":
		return game.SaveRecord(ctx, path)
	case "receipt":
		return game.SaveReceipt(path)
	case "sheet":
		return game.SaveSheet(path)
	}
	return fmt.Errorf("unknown kind of file %q", kind)
}

func describe(err error) answer {
	if failure, ok := errors.AsType[*tablewright.Error](err); ok {
		for class, kind := range classes {
			if errors.Is(err, kind) {
				return answer{
					"class":      class,
					"status":     code.Code(failure.Code).String(),
					"reason":     strings.TrimPrefix(failure.Reason.String(), "REASON_"),
					"reasonName": failure.ReasonName,
					"message":    failure.Message,
				}
			}
		}
	}
	return answer{"class": "other", "message": err.Error()}
}

func updated(update *pb.Update, err error) (answer, error) {
	return answer{"update": encode(update)}, err
}

func encode(message proto.Message) json.RawMessage {
	text, err := protojson.Marshal(message)
	if err != nil {
		log.Fatal(err)
	}
	return text
}

func encodeAll[Message proto.Message](messages iter.Seq2[Message, error]) ([]json.RawMessage, error) {
	all := []json.RawMessage{}
	for message, err := range messages {
		if err != nil {
			return nil, err
		}
		all = append(all, encode(message))
	}
	return all, nil
}

func decode[Message proto.Message](text json.RawMessage, message Message) Message {
	if err := protojson.Unmarshal(text, message); err != nil {
		log.Fatal(err)
	}
	return message
}
