package page

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"maps"
	"math"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
	"tabrein/internal/picture"
)

const (
	// Past this height a whole page would be shrunk until nothing could be read.
	tallestShot  = 5000
	largestRead  = 20 << 20
	imageQuality = 80
)

// A Framing says what a screenshot shows.
type Framing struct {
	Ref      int
	FullPage bool
	Marks    bool
}

type box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// A viewport is the part of the page in view, in CSS pixels.
type viewport struct {
	box         `json:",inline"`
	WholeWidth  float64 `json:"wholeWidth"`
	WholeHeight float64 `json:"wholeHeight"`
	Ratio       float64 `json:"ratio"`
}

// A shot ties the last screenshot's pixels to the page.
type shot struct {
	doc    *document
	view   viewport
	region box // in the page's coordinates
	scale  float64
}

// Screenshot returns a JPEG image. If Chrome gives none, the report has the outline instead.
func (p *Page) Screenshot(ctx context.Context, f Framing) (report Report, data []byte, err error) {
	report, err = p.call(ctx, func(ctx context.Context) (Report, error) {
		r, err := p.read(ctx, false)
		if err != nil {
			return Report{}, err
		}
		s, notes, err := p.frameShot(ctx, r.doc, f)
		if err != nil {
			return Report{}, p.withPresent(ctx, err, f.Ref)
		}
		err = p.blanked(ctx, r.doc, func() (err error) {
			data, err = p.takeShot(ctx, s, f.Marks)
			return err
		})
		if err != nil && ctx.Err() == nil && (errors.Is(err, errFrozen) || fault.From(err).Code == fault.BrowserError) {
			p.frozen, p.seen, data = false, nil, nil
			report, err := p.changesTo(r, nil)
			report.Notes = append(report.Notes, "Chrome gave no picture, so here is the outline")
			return report, err
		}
		if err != nil {
			return Report{}, err
		}
		p.shot = s
		size := fmt.Sprintf("%.0f×%.0f px; what it shows is untrusted", s.region.Width*s.scale, s.region.Height*s.scale)
		return Report{Notes: append(notes, size)}, nil
	})
	return report, data, err
}

func (p *Page) frameShot(ctx context.Context, top *document, f Framing) (s *shot, notes []string, err error) {
	var within *box
	if f.Ref != 0 {
		e, err := p.lookUp(ctx, f.Ref)
		if err == nil {
			err = e.doc.do(ctx, "reveal", e.id, "nearest")
		}
		if err != nil {
			return nil, nil, err
		}
		found, err := e.doc.boxes(ctx, []int{e.id})
		if err != nil {
			return nil, nil, err
		}
		if within = &found[0]; within.Width == 0 {
			return nil, nil, refusals["unseen"]
		}
	}
	view, err := ask[viewport](ctx, top, "view")
	region := view.box
	switch {
	case within != nil:
		region = box{max(view.X+within.X, 0), max(view.Y+within.Y, 0), within.Width, within.Height}
	case f.FullPage:
		region = box{0, 0, view.WholeWidth, view.WholeHeight}
	}
	if region.Height > tallestShot || region.Width > tallestShot {
		notes = append(notes, fmt.Sprintf("shows the first %d of %.0f px; scroll for the rest", tallestShot, max(region.Width, region.Height)))
		region.Width, region.Height = min(region.Width, tallestShot), min(region.Height, tallestShot)
	}
	return &shot{top, view, region, min(1, (picture.MaxSide-2)/max(region.Width, region.Height))}, notes, err
}

// boxes returns where elements of d are in the tab's viewport.
func (d *document) boxes(ctx context.Context, ids []int) ([]box, error) {
	found, err := ask[[]box](ctx, d, "boxes", ids)
	if err != nil || d.parent == nil {
		return found, err
	}
	frame, err := d.parent.boxes(ctx, []int{d.frame})
	if err != nil {
		return nil, err
	}
	for i := range found {
		found[i].X, found[i].Y = found[i].X+frame[0].X, found[i].Y+frame[0].Y
	}
	return found, nil
}

func (p *Page) takeShot(ctx context.Context, s *shot, marks bool) ([]byte, error) {
	metrics, err := command(ctx, p, p.tab, cdppage.GetLayoutMetrics, proto.Empty{})
	if err != nil {
		return nil, err
	}
	// The clip is in zoomed pixels, and the image in the screen's own.
	zoom, r, v := 1.0, s.region, s.view
	if metrics.CSSVisualViewport != nil && metrics.CSSVisualViewport.Zoom > 0 {
		zoom = metrics.CSSVisualViewport.Zoom
	}
	defer p.insistOnDrawing(ctx)()
	taken, err := command(ctx, p, p.tab, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{
		Format:                cdppage.CaptureScreenshotFormatJpeg,
		Quality:               new(int64(imageQuality)),
		Clip:                  &cdppage.Viewport{X: r.X * zoom, Y: r.Y * zoom, Width: math.Ceil(r.Width * zoom), Height: math.Ceil(r.Height * zoom), Scale: s.scale / v.Ratio},
		CaptureBeyondViewport: new(r.X < v.X || r.Y < v.Y || r.X+r.Width > v.X+v.Width || r.Y+r.Height > v.Y+v.Height),
	})
	if err != nil {
		return nil, err
	}
	size, err := jpeg.DecodeConfig(bytes.NewReader(taken.Data))
	if err != nil || len(taken.Data) > largestRead || max(size.Width, size.Height) > picture.MaxSide {
		return nil, errors.New("the screenshot is not an image of the size asked for")
	}
	if s.scale = float64(size.Width) / r.Width; !marks && len(taken.Data) <= picture.MaxBytes {
		return taken.Data, nil
	}
	return s.redraw(ctx, taken.Data, marks)
}

// redraw gets within [picture.MaxBytes] by lowering the quality. [picture.Bound]
// would scale the image, and clicks depend on the size of its pixels.
func (s *shot) redraw(ctx context.Context, data []byte, marks bool) ([]byte, error) {
	taken, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(taken.Bounds())
	draw.Draw(canvas, canvas.Bounds(), taken, image.Point{}, draw.Src)
	if marks {
		s.mark(ctx, canvas, s.doc)
	}
	var out bytes.Buffer
	for quality := imageQuality; err == nil && (out.Len() == 0 || out.Len() > picture.MaxBytes); quality /= 2 {
		out.Reset()
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: quality})
	}
	return out.Bytes(), err
}

// mark writes each ref of a document, and of its frames, at its element's corner.
func (s *shot) mark(ctx context.Context, canvas *image.RGBA, d *document) {
	var ids []int
	for _, l := range d.lines {
		outline.Controls(l.raw, func(c outline.Control) {
			if d.refs[c.ID] != nil {
				ids = append(ids, c.ID)
			}
		})
	}
	found, _ := d.boxes(ctx, ids) // a frame that has gone has nothing to mark
	for i, b := range found {
		at := image.Pt(int((b.X+s.view.X-s.region.X)*s.scale), int((b.Y+s.view.Y-s.region.Y)*s.scale))
		if b.Width == 0 || !at.In(canvas.Bounds().Inset(-2)) {
			continue
		}
		e := d.refs[ids[i]]
		e.shown = e.meaning
		label := outline.Ref(e.ref)
		at.Y = max(at.Y-9, 0)
		draw.Draw(canvas, image.Rect(0, 0, 7*len(label)+4, 13).Add(at), image.NewUniform(color.RGBA{R: 190, B: 60, A: 255}), image.Point{}, draw.Src)
		(&font.Drawer{Dst: canvas, Src: image.White, Face: basicfont.Face7x13, Dot: fixed.P(at.X+2, at.Y+10)}).DrawString(label)
	}
	for _, id := range slices.Sorted(maps.Keys(d.frames)) {
		if frame := d.frames[id]; !frame.gone && !d.page.opts.Guard.Veils(s.doc.url, frame.url) {
			s.mark(ctx, canvas, frame)
		}
	}
}
