// Runs once for each live figure, and fetches the rest only when that figure comes into view.
// It is not a module, so that it can still explain itself on a page opened from a file.
{
  const figure = /** @type {HTMLElement} */ (document.currentScript?.closest("figure"));

  const wake = async () => {
    try {
      const { enliven } = await import("./figure.js");
      await enliven(figure);
    } catch (error) {
      console.warn(error);
      figure.dataset.state = "failed";
      /** @type {Element} */ (figure.querySelector(".live-hint")).textContent =
        location.protocol === "file:"
          ? "To move this figure, use “foml book serve”."
          : "The controls did not load. Reload to retry.";
    }
  };

  const observer = new IntersectionObserver((entries) => {
    if (entries.some((entry) => entry.isIntersecting)) {
      observer.disconnect();
      wake();
    }
  });
  observer.observe(figure);
}
