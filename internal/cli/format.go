package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"path/filepath"
	"strings"

	"tabrein/internal/fault"
)

const (
	pngType     = "image/png"
	jpegType    = "image/jpeg"
	jpegQuality = 90
)

// promises has the endings that name a format. Any other says nothing of the content.
var promises = map[string]string{
	".png": pngType, ".jpg": jpegType, ".jpeg": jpegType, ".gif": "image/gif", ".webp": "image/webp", ".avif": "image/avif",
	".bmp": "image/bmp", ".tif": "image/tiff", ".tiff": "image/tiff", ".svg": "image/svg+xml", ".pdf": "application/pdf",
}

func promised(path string) string { return promises[strings.ToLower(filepath.Ext(path))] }

// checkPictureName refuses a name before the picture is taken.
func checkPictureName(path string) error {
	if want := promised(path); want != "" && want != pngType && want != jpegType {
		return fault.New(fault.InvalidInput, "a picture cannot be saved as "+filepath.Ext(path), "Give --out a name that ends in .jpg or .png.")
	}
	return nil
}

// asNamed returns data in the format that the file's name promises.
func asNamed(path string, data []byte, kind string) (_ []byte, newKind string, _ error) {
	want := promised(path)
	if want == "" || want == kind {
		return data, kind, nil
	}
	var out bytes.Buffer
	picture, _, err := image.Decode(bytes.NewReader(data))
	switch {
	case err == nil && want == pngType:
		err = png.Encode(&out, picture)
	case err == nil && want == jpegType:
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	}
	if err != nil || out.Len() == 0 {
		return nil, "", fault.New(fault.InvalidInput, fmt.Sprintf("the result is %s, and was not saved as %s", kind, filepath.Ext(path)),
			"Give --out a name that ends in "+suffix(kind)+".")
	}
	return out.Bytes(), want, nil
}
