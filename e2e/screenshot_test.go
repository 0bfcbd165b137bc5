package e2e

import (
	"bytes"
	"image"
	"image/jpeg"
	"testing"

	"tabrein/e2e/rig"
)

func picture(t *testing.T, s *rig.Scene, args rig.Args) image.Image {
	t.Helper()
	result := s.Must("screenshot", args)
	if len(result.Images) != 1 {
		t.Fatalf("no image came with %q", result.Text)
	}
	decoded, err := jpeg.Decode(bytes.NewReader(result.Images[0].Data))
	if err != nil {
		t.Fatal(err)
	}
	if size := decoded.Bounds().Size(); max(size.X, size.Y) > 2000 {
		t.Fatalf("the image is %v", size)
	}
	return decoded
}

// middleOf returns the centre of the pixels that are plainly of one colour: 0 for red, 1 for green.
func middleOf(img image.Image, channel int) (middle image.Point, found bool) {
	var area image.Rectangle
	for y := 0; y < img.Bounds().Dy(); y += 3 {
		for x := 0; x < img.Bounds().Dx(); x += 3 {
			r, g, b, _ := img.At(x, y).RGBA()
			if both := [2]uint32{r, g}; both[channel] > 0xe000 && both[1-channel] < 0x2000 && b < 0x2000 {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area.Min.Add(area.Max).Div(2), !area.Empty()
}

func TestScreenshot(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "its pixels can be clicked, at any pixel ratio",
		HTML: `<div style="height:2600px"></div><canvas id=c aria-label=Board style="margin-left:170px;width:40px;height:40px;background:#0f0" onclick="seen.push('hit')"></canvas><div style="height:9000px"></div>`,
		Run: func(t *testing.T, s *rig.Scene) {
			s.Fails("invalid_input", "click", rig.Args{"x": 1, "y": 1})
			s.Must("emulate", rig.Args{"device": "android"})
			for _, args := range []rig.Args{{"full_page": true}, {"ref": s.Ref("Board")}, {"marks": true}} {
				at, found := middleOf(picture(t, s, args), 1)
				if !found {
					t.Fatalf("%v does not show the board", args)
				}
				s.Must("click", rig.Args{"x": at.X, "y": at.Y})
			}
			s.Equals(`seen`, []string{"hit", "hit", "hit"})
			s.Truth(`scrollBy(0, 50)`)
			s.Fails("stale_ref", "click", rig.Args{"x": 1, "y": 1})
		},
	}, {
		Name: "secrets and protected frames are blank",
		HTML: `<style>input { background: red !important }</style><input id=f autocomplete=cc-number value=4111><iframe src="http://bank.test/pay"></iframe><iframe src="http://two.test/form"></iframe>`,
		Pages: map[string]string{
			"/pay":  `<body style="background:red">`,
			"/form": `<body style="background:#0f0"><input type=password value=secret style="background:red">`,
		},
		Run: func(t *testing.T, s *rig.Scene) {
			taken := picture(t, s, nil)
			if at, found := middleOf(taken, 0); found {
				t.Errorf("something secret shows at %v", at)
			}
			if _, found := middleOf(taken, 1); !found {
				t.Error("the ordinary frame is missing")
			}
			s.Look().Shows("filled")
		},
	}})
}
