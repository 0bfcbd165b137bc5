package extract

import (
	"context"
	"fmt"

	"tabrein/internal/picture"
)

func isImage(s *source) bool { return picture.MIME(s.data) != "" }

func readImage(_ context.Context, s *source) (Result, error) {
	p, err := picture.Bound(s.data)
	return Result{Text: fmt.Sprintf("(an image, %d×%d px)", p.Width, p.Height), Image: p.Data, MIME: p.MIME}, err
}
