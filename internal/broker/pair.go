package broker

import (
	"context"

	"tabrein/internal/broker/client"
)

func (b *broker) opPair(ctx context.Context, r *request) (any, error) {
	return nil, b.browsers.Pair(ctx, func(id, code string) { r.emit(client.Candidate{ID: id, Code: code}) })
}

func (b *broker) opConfirmPair(_ context.Context, r *request) (any, error) {
	var c client.Candidate
	if err := r.decode(&c); err != nil {
		return nil, err
	}
	return nil, b.browsers.ConfirmPair(c.Code)
}
