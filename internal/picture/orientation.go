package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// A turn is a JPEG's Exif orientation, 1 to 8. Phones store a photo as the
// sensor saw it, and encoding it again would lose the note of which way is up.
type turn int

const upright turn = 1

func orientation(data []byte) turn {
	_, tiff, found := bytes.Cut(data[:min(len(data), 64<<10)], []byte("Exif\x00\x00"))
	if MIME(data) != "image/jpeg" || !found || len(tiff) < 8 {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(tiff[4:]))
	if start+2 > int64(len(tiff)) {
		return upright
	}
	const entrySize, orientationTag = 12, 0x0112
	entries := tiff[start+2:]
	for n := order.Uint16(tiff[start:]); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if t := turn(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && t >= 1 && t <= 8 {
			return t
		}
	}
	return upright
}

func (t turn) undo(src *image.RGBA) *image.RGBA {
	if t == upright {
		return src
	}
	w, h := src.Rect.Dx(), src.Rect.Dy()
	dst := image.NewRGBA(src.Rect)
	if t >= 5 {
		dst = image.NewRGBA(image.Rect(0, 0, h, w))
	}
	for y := range h {
		for x := range w {
			to := image.Pt(x, y)
			if t == 2 || t == 3 || t == 7 || t == 8 {
				to.X = w - 1 - x
			}
			if t == 3 || t == 4 || t == 6 || t == 7 {
				to.Y = h - 1 - y
			}
			if t >= 5 {
				to.X, to.Y = to.Y, to.X
			}
			dst.SetRGBA(to.X, to.Y, src.RGBAAt(x, y))
		}
	}
	return dst
}
