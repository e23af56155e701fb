// Narrows the page to the entries whose word or meaning has what is typed. The page is whole without it.
const box = document.querySelector("input");
const status = document.querySelector("[role=status]");
const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const searchable = (article) => [...article.querySelectorAll(".meaning bdi")].map((text) => text.textContent);
const entries = [...document.querySelectorAll("article")].map((article) => [article, folded(searchable(article).join("\n"))]);

function narrow() {
  const wanted = folded(box.value.trim());
  let found = 0;
  for (const [article, text] of entries) {
    article.hidden = !text.includes(wanted);
    found += !article.hidden;
  }
  for (const section of document.querySelectorAll("#words section")) {
    section.hidden = !section.querySelector("article:not([hidden])");
  }
  document.querySelector("main").classList.toggle("narrowed", wanted !== "");
  document.getElementById("index").hidden = wanted !== "";
  status.textContent = wanted && `${found.toLocaleString("en")} ${found === 1 ? "word" : "words"} found`;
}

box.hidden = false;
box.addEventListener("input", () => {
  narrow();
  scrollTo(0, Math.min(scrollY, document.querySelector("header").offsetHeight));
});
// A link may lead to an entry that the search has hidden.
document.addEventListener("click", (event) => {
  if (box.value && event.target.closest("a")) {
    box.value = "";
    narrow();
  }
});
