// The search box hides each row that lacks one of the typed words. Without scripts, the box itself stays hidden.
const box = document.getElementById("search");
const rows = document.querySelectorAll(".row");
box.hidden = false;
box.addEventListener("input", () => {
  const words = box.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of rows) row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  const shown = document.querySelectorAll(".row:not([hidden])").length;
  document.getElementById("found").textContent = words.length ? `${shown} of ${rows.length} rows match` : "";
});

// A link to a row also opens that row.
const openLinked = () => document.getElementById(location.hash.slice(1))?.setAttribute("open", "");
addEventListener("hashchange", openLinked);
openLinked();
