package tablewright

import (
	"context"
	"iter"

	"google.golang.org/protobuf/proto"

	pb "github.com/tablewright/tablewright/clients/go/tablewrightv1"
)

// ListGames yields the refereed games that pass the request's filters, newest first. Nil has no filters.
// Pages are fetched as the loop needs them, and an error ends it. If the server has API keys, the
// client's must be a named one, and only the games created under that name are listed.
func (c *Client) ListGames(ctx context.Context, request *pb.ListGamesRequest) iter.Seq2[*pb.GameSummary, error] {
	first := &pb.ListGamesRequest{}
	proto.Merge(first, request)
	return func(yield func(*pb.GameSummary, error) bool) {
		for request := first; ; {
			page, err := call(ctx, c, c.stub.ListGames, request)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, game := range page.GetGames() {
				if !yield(game, nil) {
					return
				}
			}
			// An empty page need not be the last.
			if page.GetNextPageToken() == "" {
				return
			}
			request = proto.CloneOf(first)
			request.PageToken = page.GetNextPageToken()
		}
	}
}
