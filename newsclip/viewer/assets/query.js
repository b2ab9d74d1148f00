// The queries of `--match`. This follows records/queries/, and tests hold it to that.
const { raw } = String;
const UNSPACED = raw`\u0e00-\u109f\u1780-\u17ff\u3005-\u9fff\uf900-\ufaff\uff66-\uff9f\u{20000}-\u{3ffff}\u1100-\u11ff\uac00-\ud7ff`;
const SYMBOLS = raw`+#@%$¢-¥\u20a0-\u20c0`;
const WORD_CHARACTER = raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`; // \w, as Unicode defines it
const IN_WORD = new RegExp(`[${WORD_CHARACTER}--[_ʹ-ʽ]]`, "v");
const IGNORED = new RegExp(raw`[\u0300-\u036f\u0640\p{Default_Ignorable_Code_Point}[^${WORD_CHARACTER}][\p{M}&&[\u0590-\u06ff]]]`, "gv");
const PLAIN_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ی: "ي", ک: "ك", æ: "ae", œ: "oe", ς: "σ" };

// These describe folded text.
const LETTER = raw`[^ \n${SYMBOLS}${UNSPACED}]`;
const MARK = raw`[\p{M}\u1160-\u11ff]`;
const SEPARATOR = `[ ${SYMBOLS}]`;
const WORD = `${LETTER}+|[${UNSPACED}]${MARK}*`;
const [IS_SYMBOL, IS_UNSPACED, HAS_WORD] = [`^[${SYMBOLS}]$`, `^[${UNSPACED}]`, WORD].map((source) => new RegExp(source, "u"));
const OPERATORS = ["AND", "OR", "NOT"];
const NEAR = /^NEAR\/(\d{1,4})$/;

// JavaScript has no case folding. The way through upper case gives the same, as from ẞ to ss.
function fold(word) {
  const lower = word.normalize("NFKD").toLowerCase().toUpperCase().toLowerCase();
  return [...lower.replace(IGNORED, "")].map((letter) => PLAIN_LETTERS[letter] ?? letter).join("");
}

// Folds as the report's stories were folded, with their capitals kept.
function foldCharacter(character) {
  if (IS_SYMBOL.test(character.normalize("NFKC"))) return character.normalize("NFKC");
  if (!IN_WORD.test(character)) return character === "\xad" ? "" : " ";
  const folded = fold(character);
  return character === character.toLowerCase() ? folded : folded.toUpperCase();
}

class QueryError extends Error {}

const literal = (token) => token.replace(/[+$]/g, "\\$&");

// Arabic and Hebrew join conjunctions, prepositions and the article to the word after them.
function openingOf([token, word], exact) {
  const start = `(?<!${LETTER})`;
  if (!word || IS_UNSPACED.test(word)) return literal(token);
  if (!exact && /^[א-ת]{2}/.test(word)) return `(?<=${start}ו?(?:כ?ש)?[בכלמ]?ה?)${word}`;
  if (!exact && word.startsWith("ال")) return `(?:(?<=${start}[وف]?[بكل]?)ا|(?<=${start}[وف]?ل))${word.slice(1)}`;
  if (!exact && /^[ء-ي]{2}/.test(word)) return `(?<=${start}[وف]?(?:[بكل]|[بك]?ال|لل)?)${word}`;
  return start + word;
}

function between(before, after) {
  const isJoined = before.index + before[0].length === after.index;
  if (before[1] && after[1]) {
    const unspaced = [before, after].filter(([token]) => IS_UNSPACED.test(token)).length;
    return unspaced === 2 && isJoined ? "" : SEPARATOR + (unspaced === 1 ? "*" : "+");
  }
  if (!isJoined) return `${SEPARATOR}*`;
  const sides = [after.input.slice(0, after.index).split(" ").at(-1), after.input.slice(after.index).split(" ")[0]];
  return "+#@".includes(before[1] ? after[0] : before[0]) && !sides.every((side) => HAS_WORD.test(side)) ? "" : " ?";
}

function endingOf([token, word], isPrefix) {
  if (isPrefix) return `${LETTER}*`;
  return `(?!${!word ? literal(token) : IS_UNSPACED.test(word) ? MARK : LETTER})`;
}

// Gives the expression for a word or phrase, or null for a piece with no word.
function patternOf(piece) {
  const stem = piece.replace(/["*]+$/, "");
  const [isPrefix, exact] = [piece.includes("*", stem.length), piece.startsWith("=")];
  const text = [...stem].map(foldCharacter).join("").split(" ").filter((word) => HAS_WORD.test(word)).join(" ");
  if (stem.includes("*") || (isPrefix && !text)) throw new QueryError("a * can only stand at the end of a word or phrase");
  if (!text) return null;
  const tokens = [...text.matchAll(new RegExp(`(${WORD})|[${SYMBOLS}]`, "gu"))];
  const parts = tokens.map((token, place) => (place ? between(tokens[place - 1], token) + literal(token[0]) : openingOf(token, exact)));
  return new RegExp(parts.join("") + endingOf(tokens.at(-1), isPrefix), exact ? "gu" : "giu");
}

// Refuses what other search boxes give a meaning, and drops bare punctuation.
function checked(piece, place, pieces) {
  const isBetween = !["(", ...OPERATORS].includes(pieces[place - 1] ?? "(") && ![")", ...OPERATORS].includes(pieces[place + 1] ?? ")");
  const mistake = [
    [piece === "|" || (/^[,;/]$/.test(piece) && isBetween), `'${piece}' is not an operator; write OR between alternatives, or put a phrase in quotation marks`],
    [/^(or|not)$/i.test(piece) && !OPERATORS.includes(piece) && isBetween, `write ${piece.toUpperCase()} in capitals, or "${piece}" for the word itself`],
    [(piece === "NEAR" || /^(near\/|~\d+$)/i.test(piece)) && !NEAR.test(piece), "write NEAR/5 for at most five words between two others"],
    [/^[-!]\p{L}/u.test(piece), `write NOT ${piece.slice(1)} to leave a word out`],
    [/^\+\p{L}/u.test(piece), `write ${piece.slice(1)}, or "${piece}" if the + is part of it`],
    [/^[\p{L}\p{N}_]+\?+[\p{L}\p{N}_]+$/u.test(piece), "? is no wildcard; write each spelling, with OR between"],
    [piece === "=", "a = stands right before a word or phrase, as in =WHO"],
  ].find(([applies]) => applies);
  if (mistake) throw new QueryError(mistake[1]);
  if (piece === "and" && isBetween) return ["AND"];
  return "()".includes(piece) || patternOf(piece) ? [piece] : [];
}

// Tells whether one of `seconds` follows one of `firsts`, with at most so many words between.
function follows(text, firsts, seconds, distance) {
  const words = new RegExp(WORD, "gu");
  let place = 0;
  return firsts.some(([, end]) => {
    while (seconds[place]?.[0] < end) place++;
    if (!seconds[place]) return false;
    words.lastIndex = end;
    for (let count = 0; count <= distance; count++) if (!words.exec(text) || words.lastIndex > seconds[place][0]) return true;
    return false;
  });
}

function near(left, right, distance) {
  if (!left.terms || !right.terms) throw new QueryError("each side of NEAR is a word, a phrase, or several joined by OR");
  return (text) => {
    const [a, b] = [left, right].map(({ terms }) => terms.flatMap((spansIn) => spansIn(text)).sort((x, y) => x[0] - y[0]));
    return follows(text, a, b, distance) || follows(text, b, a, distance);
  };
}

// Gives a test of a story's folded text, whose first line is the headline. NEAR binds first, then NOT, AND and OR.
// The test of a term, or of terms joined by OR, also has `terms`, which tell where each matches.
// The whole test has `wanted`: those of all its terms that no NOT stands before.
function parseQuery(typed) {
  const text = typed.replace(/[“”„‟«»「」＂]/g, '"').replace(/[（）＊＝，；]/g, (sign) => sign.normalize("NFKC")).replace(/[、،]/g, ",").replace(/؛/g, ";");
  if (text.split('"').length % 2 === 0) throw new QueryError("a quotation mark is not closed");
  if (/(?<![^ (])['‘][^ '’]+(?: [^ '’]+)+['’](?![^ )])/.test(text.replace(/"[^"]*"/g, ""))) throw new QueryError('a phrase stands in double quotation marks, as in "flood gate"');
  const pieces = (text.match(/title:|=?"[^"]*"\*?|[(),;|]|(?:[^\s()",;|]|(?<=\p{Nd}),(?=\p{Nd}))+/giu) ?? []).flatMap(checked);
  const wanted = [];
  const take = (piece) => pieces[0] === piece && pieces.shift();

  function operand(inTitle) {
    while (pieces[0]?.toLowerCase() === "title:") inTitle = Boolean(pieces.shift());
    if (take("(")) {
      const inner = alternatives(inTitle);
      if (!take(")")) throw new QueryError("its brackets do not pair up");
      return inner;
    }
    if ([undefined, ")", ...OPERATORS].includes(pieces[0]) || NEAR.test(pieces[0])) throw new QueryError(`a word is missing ${pieces[0] ? `before ${pieces[0]}` : "at its end"}`);
    const pattern = patternOf(pieces.shift());
    const scope = (story) => (inTitle ? story.slice(0, story.indexOf("\n")) : story);
    const spansIn = (story) => [...scope(story).matchAll(pattern)].map((match) => [match.index, match.index + match[0].length]);
    wanted.push(spansIn);
    return Object.assign((story) => scope(story).search(pattern) >= 0, { terms: [spansIn] });
  }

  const every = (tests) => (tests.length === 1 ? tests[0] : (story) => tests.every((test) => test(story)));

  function proximity(inTitle) {
    const [operands, tests] = [[operand(inTitle)], []];
    while (NEAR.test(pieces[0])) {
      const distance = Number(pieces.shift().match(NEAR)[1]);
      operands.push(operand(inTitle));
      tests.push(near(...operands.slice(-2), distance));
    }
    return every(tests.length ? tests : operands);
  }

  function conjunction(inTitle) {
    const tests = [];
    do {
      const [count, isNegated, test] = [wanted.length, take("NOT"), proximity(inTitle)];
      if (isNegated) wanted.length = count;
      tests.push(isNegated ? (story) => !test(story) : test);
    } while (take("AND") || ![undefined, "OR", ")"].includes(pieces[0]));
    return every(tests);
  }

  function alternatives(inTitle) {
    const tests = [conjunction(inTitle)];
    while (take("OR")) tests.push(conjunction(inTitle));
    const terms = tests.every((test) => test.terms) && tests.flatMap((test) => test.terms);
    return Object.assign((story) => tests.some((test) => test(story)), { terms });
  }

  const test = alternatives(false);
  if (pieces.length) throw new QueryError("its brackets do not pair up");
  return Object.assign(test, { wanted });
}
