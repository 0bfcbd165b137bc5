package extract

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// A page with more links than this is a printed web page, where they are noise.
const maxPageLinks = 12

// annotations adds what is not among the page's text: a form's values, and where links lead.
func (p pdfPage) annotations(d *draft) {
	count, err := p.engine.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: p.page})
	if err != nil {
		return
	}
	var links []string
	for i := range count.Count {
		got, err := p.engine.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: p.page, Index: i})
		if err != nil {
			return
		}
		switch kind, err := p.engine.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: got.Annotation}); {
		case err != nil:
		case kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET:
			d.item(0, "-", p.field(got.Annotation))
		case kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_FREETEXT || kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_TEXT:
			d.block(p.entry(got.Annotation, "Contents"))
		case kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_LINK && len(links) <= maxPageLinks:
			if address := p.address(got.Annotation); link("link", address) != "link" && (links == nil || links[len(links)-1] != address) {
				links = append(links, address)
			}
		}
		_, _ = p.engine.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
	}
	if len(links) > 0 && len(links) <= maxPageLinks {
		d.block("Links: " + strings.Join(links, " "))
	}
}

func (p pdfPage) field(a references.FPDF_ANNOTATION) string {
	value := cmp.Or(p.entry(a, "V"), p.entry(a, "AS"))
	if value == "" || value == "Off" {
		return ""
	}
	return cmp.Or(p.entry(a, "TU"), p.entry(a, "T"), "Field") + ": " + oneLine(value)
}

func (p pdfPage) entry(a references.FPDF_ANNOTATION, key string) string {
	got, err := p.engine.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a, Key: key})
	if err != nil {
		return ""
	}
	return got.Value
}

func (p pdfPage) address(a references.FPDF_ANNOTATION) string {
	got, err := p.engine.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: a})
	if err != nil {
		return ""
	}
	action, err := p.engine.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: got.Link})
	if err != nil || action.Action == nil {
		return ""
	}
	uri, err := p.engine.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: p.doc, Action: *action.Action})
	if err != nil || uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}
