package tablewright

import (
	"context"
	"errors"
)

// follower reads one stream, and calls heard at each reply. It is done if no more is wanted or will come.
type follower func(ctx context.Context, heard func()) (done bool, err error)

// resume follows one stream after another, for as long as it takes, until one is done or fails for good.
// Each is cancelled as soon as it is left.
func resume(ctx context.Context, follow follower) error {
	for retry := 0; ; retry++ {
		done, err := follow.once(ctx, func() { retry = 0 })
		if done || err != nil && !errors.Is(err, ErrUnavailable) {
			return err
		}
		if err := sleep(ctx, waitBefore(retry)); err != nil {
			return err
		}
	}
}

func (follow follower) once(ctx context.Context, heard func()) (bool, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return follow(ctx, heard)
}
