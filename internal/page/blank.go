package page

import (
	"context"
	"errors"

	"tabrein/internal/site"
)

// blanked runs take while secret fields, and frames that may not be seen, are invisible.
func (p *Page) blanked(ctx context.Context, top *document, take func() error) error {
	var done []*document
	defer func() {
		for _, d := range done {
			d.tell(context.WithoutCancel(ctx), "unblank")
		}
	}()
	var blank func(ctx context.Context, d *document, depth int) error
	blank = func(ctx context.Context, d *document, depth int) error {
		done = append(done, d)
		frames, err := ask[[]int](ctx, d, "blankSecrets")
		for i := 0; err == nil && i < len(frames); i++ {
			brief, cancel := context.WithTimeout(ctx, frameAnswersIn)
			child, unsafe := d.child(brief, frames[i])
			if unsafe == nil && (depth == deepestFrame || len(done) > mostFrames || (site.Of(child.url) != "" && p.opts.Guard.Veils(top.url, child.url))) {
				unsafe = errors.ErrUnsupported
			}
			if unsafe == nil {
				unsafe = blank(brief, child, depth+1)
			}
			if cancel(); unsafe != nil {
				err = d.do(ctx, "blankFrame", frames[i])
			}
		}
		if err == nil {
			err = d.do(ctx, "view") // waits for a frame to be drawn
		}
		return err
	}
	if err := blank(ctx, top, 0); err != nil {
		return err
	}
	if err := take(); err != nil {
		return err
	}
	// The picture may be of a page that came in the meantime.
	return top.do(ctx, "address")
}
