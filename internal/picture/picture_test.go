package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"tabrein/internal/fault"
)

// flag is white, with a black top left quarter.
func flag(width, height int) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, width, height))
	for i := range img.Pix {
		if i%width >= width/2 || i/width >= height/2 {
			img.Pix[i] = 255
		}
	}
	return img
}

func asPNG(img image.Image) []byte {
	var out bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, img)
	return out.Bytes()
}

func bound(t *testing.T, data []byte, mime string, width, height int) image.Image {
	t.Helper()
	p, err := Bound(data)
	if err != nil {
		t.Fatal(err)
	}
	img, _, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil || p.MIME != mime || MIME(p.Data) != mime || len(p.Data) > MaxBytes ||
		img.Bounds().Size() != image.Pt(width, height) || p.Width != width || p.Height != height {
		t.Fatalf("got %s, %d×%d, %d bytes, %v", p.MIME, p.Width, p.Height, len(p.Data), err)
	}
	return img
}

func dark(c color.Color) bool {
	r, _, _, _ := c.RGBA()
	return r < 0x8000
}

func TestWhatFitsIsUntouched(t *testing.T) {
	data := asPNG(flag(MaxSide, 4))
	if p, err := Bound(data); err != nil || !bytes.Equal(p.Data, data) || p.MIME != "image/png" {
		t.Error(p.MIME, err)
	}
}

func TestLargeImagesShrink(t *testing.T) {
	if img := bound(t, asPNG(flag(10000, 40)), "image/png", MaxSide, 8); !dark(img.At(900, 1)) || dark(img.At(1100, 1)) {
		t.Error("the picture changed")
	}
	bound(t, asPNG(flag(1, 9000)), "image/png", 1, MaxSide)

	var moving bytes.Buffer
	_ = gif.Encode(&moving, flag(8, 8), nil)
	bound(t, moving.Bytes(), "image/png", 8, 8)
}

func TestHeavyImagesBecomeJPEG(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 1200, 1200))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	for i := 3; i < len(noise.Pix); i += 4 {
		noise.Pix[i] = 255
	}
	bound(t, asPNG(noise), "image/jpeg", 1200, 1200)
}

func turned(orientation byte) []byte {
	var photo bytes.Buffer
	_ = jpeg.Encode(&photo, flag(32, 16), nil)
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00")
	return slices.Concat(photo.Bytes()[:2], exif, []byte{orientation, 0, 0, 0, 0, 0, 0}, photo.Bytes()[2:])
}

func TestPhotosComeUpright(t *testing.T) {
	for orientation, corner := range map[byte]image.Point{
		1: {0, 0}, 2: {31, 0}, 3: {31, 15}, 4: {0, 15}, 5: {0, 0}, 6: {15, 0}, 7: {15, 31}, 8: {0, 31},
	} {
		width, height := 32, 16
		if orientation >= 5 {
			width, height = height, width
		}
		if img := bound(t, turned(orientation), "image/jpeg", width, height); !dark(img.At(corner.X, corner.Y)) {
			t.Errorf("orientation %d: the black corner is not at %v", orientation, corner)
		}
	}
}

func TestRefusals(t *testing.T) {
	bomb := []byte("GIF89a\x00\x00\x00\x00\x00\x00\x00")
	binary.LittleEndian.PutUint32(bomb[6:], 0xffffffff)
	if _, err := Bound(bomb); !fault.Is(err, fault.TooLarge) {
		t.Error(err)
	}
	for _, data := range [][]byte{nil, []byte("<svg/>"), asPNG(flag(9, 9))[:60]} {
		if _, err := Bound(data); !fault.Is(err, fault.UnreadableFile) {
			t.Errorf("%q: %v", data, err)
		}
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(turned(6)[:60])
	f.Fuzz(func(t *testing.T, data []byte) {
		if turn := orientation(data); turn < 1 || turn > 8 {
			t.Error(turn)
		}
	})
}
