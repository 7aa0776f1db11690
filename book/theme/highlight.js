// Takes the place of mdBook's highlighter, which is large: code is coloured when the book is built.
Object.assign(window, { hljs: { configure() {}, highlightBlock() {} } });
