// Numbers, dates and names as the page writes them.

const COUNTS = new Intl.NumberFormat("en");
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const LANGUAGE_NAMES = new Map(facts.languageNames);
const LONGEST_NAME = 120;

// Rounds an exact half to the even digit, as Python does, so that the page and the command agree.
function fixed(number, digits) {
  const isEvenHalf = /[02468]\.?50{19}$/.test(number.toFixed(digits + 20));
  return (isEvenHalf ? number - Math.sign(number) * 10 ** -(digits + 1) : number).toFixed(digits);
}

function signed(number, digits) {
  const size = fixed(Math.abs(number), digits);
  return Number(size) ? `${number < 0 ? "−" : "+"}${size}` : size;
}

const count = (number) => COUNTS.format(Math.round(number));
const plural = (number, noun) => `${count(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;
const percent = (share) => (Number.isFinite(share) ? `${fixed(100 * share, 0)}%` : "–");
const rate = (share) => (Number.isFinite(share) ? `${fixed(100 * share, 1)}%` : "–");
const rating = (mean, digits = 1) => (mean === null ? "–" : fixed(mean, digits));
const dayName = (date) => DAYS.format(Date.parse(date));
const dayBefore = (date) => dateOf(dayOf(date) - 1);
const daysName = (first, last) => DAYS.formatRange(Date.parse(first), Date.parse(last));

// The plain average rating of some reviews and of all others in view, if both have one.
function ratingsBeside({ mean_rating, others_rating }) {
  return (
    mean_rating !== null &&
    others_rating !== null &&
    `rated ${rating(mean_rating)}, the others ${rating(others_rating)}`
  );
}

function shortened(text, length = LONGEST_NAME) {
  const letters = [...text.slice(0, 2 * length + 2)];
  return letters.length > length ? `${letters.slice(0, length).join("")}…` : text;
}

const columnTitle = (column) => (column === GROUP ? facts.groupTitle : column);

function valueName(column, value) {
  if (column === LANGUAGE) return LANGUAGE_NAMES.get(value || "und") ?? value;
  return shortened(value) || "(none)";
}
