document.addEventListener('frame', () => {
  document.body.append(Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('frame.html') }));
});
