// The queries of `--match`. This follows text/tokens.py and records/queries.py, and tests hold it to them.
const UNSPACED = String.raw`\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}\u1100-\u11ff\uac00-\ud7ff`;
const LETTER = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`; // \w, as Unicode defines it
const WORD_OR_GAP = new RegExp(
  [
    `[${LETTER}--[_ʹ-ʽ${UNSPACED}]]+`,
    String.raw`[${LETTER}&&[${UNSPACED}]][\p{M}\u1160-\u11ffﾞﾟ]*`,
    `(?<=[${UNSPACED}])[^${LETTER}]+(?=[${UNSPACED}])`,
  ].join("|"),
  "gv",
);
const IGNORED = new RegExp(String.raw`[\u0300-\u036f\u0640\p{Default_Ignorable_Code_Point}[^${LETTER}][\p{M}&&[\u0590-\u06ff]]]`, "gv");
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ی: "ي", ک: "ك", æ: "ae", œ: "oe", ς: "σ" };
const GAP = "¶";

// JavaScript has no case folding. The way through upper case gives the same, as from ẞ to ss.
function fold(word) {
  const lower = word.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  const folded = lower.replace(/\p{Script=Cherokee}/gu, (letter) => letter.toUpperCase()); // Unicode's one exception
  return [...folded.replace(IGNORED, "")].map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
}

class QueryError extends Error {}

// Gives what a story's words must hold, or "" for a piece with no word.
function termOf(piece) {
  if (/^[-!]\p{L}/u.test(piece)) throw new QueryError(`write NOT ${piece.slice(1)} to leave a word out`);
  if (/^(\|\|?|NEAR(\/\d+)?)$/.test(piece)) throw new QueryError(`${piece} is not an operator; there are AND, OR and NOT`);
  const stem = piece.replace(/["*]+$/, "");
  const isPrefix = piece.includes("*", stem.length);
  const words = (stem.match(WORD_OR_GAP) ?? []).map((word) => fold(word) || GAP).join(" ").replace(/^[¶ ]+|[¶ ]+$/g, "");
  if (stem.includes("*") || (isPrefix && !words)) throw new QueryError("a * can only stand at the end of a word or phrase");
  return words && ` ${words}${isPrefix ? "" : " "}`;
}

// Gives a test of a story's words. NOT binds tighter than AND, and AND than OR.
function parseQuery(typed) {
  const text = typed.replace(/[“”„‟«»「」＂]/g, '"').replace(/[（）＊]/g, (sign) => sign.normalize("NFKC"));
  if (text.split('"').length % 2 === 0) throw new QueryError("a quotation mark is not closed");
  const pieces = (text.match(/"[^"]*"\*?|[()]|[^\s()"]+/g) ?? [])
    .map((piece) => (["(", ")", "AND", "OR", "NOT"].includes(piece) ? piece : termOf(piece)))
    .filter(Boolean);
  const take = (piece) => pieces[0] === piece && pieces.shift();

  function operand() {
    if (take("(")) {
      const inner = alternatives();
      if (!take(")")) throw new QueryError("its brackets do not pair up");
      return inner;
    }
    if (!pieces[0]?.startsWith(" ")) throw new QueryError(`a word is missing ${pieces[0] ? `before ${pieces[0]}` : "at its end"}`);
    const term = pieces.shift();
    return (words) => words.includes(term);
  }

  function conjunction() {
    const tests = [];
    do {
      const [isNegated, test] = [Boolean(take("NOT")), operand()];
      tests.push((words) => test(words) !== isNegated);
    } while (take("AND") || ![undefined, "OR", ")"].includes(pieces[0]));
    return (words) => tests.every((test) => test(words));
  }

  function alternatives() {
    const tests = [conjunction()];
    while (take("OR")) tests.push(conjunction());
    return (words) => tests.some((test) => test(words));
  }

  const test = alternatives();
  if (pieces.length) throw new QueryError("its brackets do not pair up");
  return test;
}
