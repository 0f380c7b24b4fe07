const OUR_WORDS = '(?:wiki|page|draft|version|sections?|summary|notes|passages?|citations?|ids)';
/** What only the request speaks of. A diary's "I left out the salt" is no remark. */
const OUR_TASK =
  '(?:passages?|citations?|exhibits?|as (?:instructed|requested|asked)|instructions)';
const OUR_WORK =
  '(?:help|assist|write|provide|comply|create|generate|produce|fulfil|complete|process|summari|answer|continue|do (?:that|this))';
const LEFT_OUT =
  '(?:left out|omitted|skipped|excluded|dropped|removed|ignored|merged|cited|included)';

/** Patterns for how models refuse, and how they talk to themselves or to us. */
export const REMARKS = [
  "\\bI(?:'m| am) (?:sorry|afraid)(?:$|[,.]| but| I| that I)|\\bI (?:apologi[sz]e(?! to)|must decline)\\b",
  `\\bI(?: cannot| can't| can not| won't|(?:'m| am) (?:unable|not able) to) (?:\\w+ly )?${OUR_WORK}`,
  "\\bI(?:'ll| will| should| need to|'ve| have) (?:now |also )?(?:write|written|re-?writ|cite|includ|omit|organi[sz]|summari[sz]|merg)\\w*",
  '\\bas an? (?:AI|(?:large )?language model)\\b',
  '\\b(?:let me (?:know|re\\w+|think|check|try|write|start|see|fix)|hope this helps|would you like me)\\b',
  '^(?:sorry|wait|hmm+|oops|okay|sure|certainly|of course)[,.!]',
  `^(?:here(?:'s| is| are)|below (?:is|are)) (?:the|a|an|my|your) (?:\\w+ ){0,2}${OUR_WORDS}\\b`,
  '^(?:note to self|self-check|(?:revised|final|second|corrected) (?:draft|version|answer))\\b',
  '\\bthe user (?:wants|asked|asks) (?:me|for a wiki)\\b',
  `\\bI(?:'ve| have)? (?:\\w+ )?${LEFT_OUT}\\b.{0,80}\\b${OUR_TASK}\\b`,
  `\\b(?:passages?|citations?)\\b.{0,60} (?:was|were|been|is|are) (?:\\w+ )?${LEFT_OUT}\\b`,
  "\\bI(?:'ll| will| should| must| need to| forgot to) (?:also )?(?:mention|note|clarify|point out)\\b",
  "^(?:note|nb|correction|edit)\\W{1,4}I(?:'ve| have)? (?:left|omitted|skipped|did not|didn't|could not|couldn't)\\b",
  '^(?:on second thought, let me|actually, let me|(?:double-check|verify|todo)\\b.{0,60}\\bcitations?\\b)',
  '\\b(?:ich kann|kann ich)\\b.{0,60}\\b(?:nicht|keine)\\b.{0,40}(?:helfen|behilflich|erstellen|erfüllen|beantworten|bearbeiten)',
  '\\bals (?:KI|Sprachmodell)\\b|mi dispiace|non posso aiutar|desculpe|não posso ajudar|het spijt me|ik kan .{0,30}niet helpen',
  'извините|не могу помочь|我(?:无法|不能)(?:帮|协助|完成|提供)|お手伝いできません|お答えできません|도와드릴 수 없',
  'es tut mir leid|je suis désolé|je ne peux pas|lo siento|no puedo|죄송|抱歉|对不起|申し訳|عذرا|لا يمكنني',
];
