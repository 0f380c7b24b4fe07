const OUR_WORDS = '(?:wiki|page|draft|version|sections?|summary|notes|passages?|citations?|ids)';

/** How models refuse, and how they talk to themselves or to us. */
const REMARK = new RegExp(
  [
    "\\bI(?:'m| am) (?:sorry|afraid|unable|not able)\\b",
    "\\bI (?:apologi[sz]e|cannot|can't|can not|won't|must decline)\\b",
    "\\bI(?:'ll| will| should| need to|'ve| have) (?:now |also )?(?:write|written|re-?writ|cite|includ|omit|organi[sz]|summari[sz]|place|check|merg|group|follow)\\w*",
    '\\bas an? (?:AI|(?:large )?language model)\\b',
    '\\b(?:let me (?:know|re\\w+|think|check|try|write|start|see|fix)|hope this helps|would you like me)\\b',
    '^(?:sorry|wait|hmm+|oops|okay|sure|certainly|of course)[,.!]',
    `^(?:here(?:'s| is| are)|below (?:is|are)) (?:the|a|an|my|your) (?:\\w+ ){0,2}${OUR_WORDS}\\b`,
    '^(?:note to self|self-check|(?:revised|final|second|corrected) (?:draft|version|answer))\\b',
    '\\bthe user (?:wants|asked|asks) (?:me|for a wiki)\\b',
    'es tut mir leid|je suis désolé|je ne peux pas|lo siento|no puedo|죄송|抱歉|对不起|申し訳|عذرا|لا يمكنني',
  ].join('|'),
  'i',
);

/** The words that make a text read as a refusal or a remark, if any do. */
export function remarkIn(text: string): string | undefined {
  return REMARK.exec(text.replaceAll('’', "'").replace(/^[\s(*_]+/, ''))?.[0];
}
