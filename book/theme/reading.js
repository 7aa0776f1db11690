// What mdBook's own page leaves undone.

/** Its button for the contents is a label, which no keyboard can reach or press. */
function makeContentsAButton() {
  const toggle = document.getElementById("mdbook-sidebar-toggle");
  toggle?.setAttribute("role", "button");
  toggle?.setAttribute("tabindex", "0");
  toggle?.removeAttribute("for");
  toggle?.addEventListener("click", () => {
    document.getElementById("mdbook-sidebar-toggle-anchor")?.click();
  });
  toggle?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      toggle.click();
    }
  });
}

/** The arrow keys turn the page, even when they are meant to scroll a wide formula or listing. */
function letArrowsScroll() {
  document.querySelector("main")?.addEventListener("keydown", (event) => {
    const focused = /** @type {Element} */ (event.target);
    if (event.key.startsWith("Arrow") && focused.scrollWidth > focused.clientWidth) {
      event.stopPropagation();
    }
  });
}

/** Plain `mdbook` does not know the course's title, which reaches the page only as a style. */
function nameTheTab() {
  const unnamed = document.querySelector(".menu-title:empty");
  if (unnamed) {
    const title = JSON.parse(getComputedStyle(unnamed, "::before").content);
    document.title = [document.title, title].filter(Boolean).join(" - ");
  }
}

/** Of mdBook's five themes the book has two, and so `navy` is simply the dark one. */
function nameTheDarkTheme() {
  document.getElementById("mdbook-theme-navy")?.replaceChildren("Dark");
}

/** Its links to the chapters before and after are bare arrows. */
function nameTheNeighbours() {
  const contents = [...document.querySelectorAll("#mdbook-sidebar a")];
  for (const arrow of document.querySelectorAll(".nav-wrapper a")) {
    // A link's string is its full address.
    const name = contents.find((entry) => String(entry) === String(arrow))?.textContent ?? "";
    arrow.append(name);
    arrow.ariaLabel += `: ${name}`;
  }
}

makeContentsAButton();
nameTheNeighbours();
letArrowsScroll();
nameTheTab();
nameTheDarkTheme();
