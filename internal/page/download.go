package page

import (
	"context"
	"time"

	"tabrein/internal/browser"
)

// downloadWait is how long an action waits for a download that it began. A
// slower one is told of in a later result.
const downloadWait = 5 * time.Second

// noteDownload runs under the lock.
func (p *Page) noteDownload(d browser.Download) {
	if p.downloads == nil {
		p.downloads = map[string]time.Time{}
	}
	p.downloaded = time.Now()
	if p.downloads[d.ID] = p.downloaded; d.Over {
		delete(p.downloads, d.ID)
	}
}

func (a *action) awaitDownloads(ctx context.Context) {
	p := a.page
	if a.expectsDownload {
		p.await(ctx, startsWithin, func() bool { return p.downloaded.After(a.start) })
	}
	p.await(ctx, downloadWait, func() bool {
		for _, began := range p.downloads {
			if began.After(a.start) {
				return false
			}
		}
		return true
	})
}
