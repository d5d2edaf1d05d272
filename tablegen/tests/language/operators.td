// Each operator twice: symbolic in the class, and folded in the record.
class Verb;
def stir : Verb;
def pour : Verb;

class Numbers<int n> {
  list<int> Sums = [!add(n, 1, 2), !sub(n, 20), !mul(n, n), !div(!sub(0, n), 5), !logtwo(n), !not(n)];
  list<int> Masks = [!and(n, 6), !or(n, 3), !xor(n, 15), !shl(n, 60), !sra(!sub(0, n), 2), !srl(-1, n)];
  list<bit> Tests = [!eq(n, 12), !ne(n, 12), !lt(n, 12), !le(n, 12), !gt(n, 0b11), !ge(n, 13), !initialized(n)];
  string Size = !cond(!lt(n, 10) : "small", !lt(n, 20) : "medium", true : "large");
}
def numbers : Numbers<12>;

class Words<string s, code c> {
  list<string> Cases = [!toupper(s), !tolower("LOUD " # s), !subst("an", "AN", s), !substr(s, 1, 3), !substr(s, 4)];
  list<int> Places = [!find(s, "na"), !find(s, "na", 3), !find(s, "x"), !size(s), !empty(s), !lt(s, "cherry")];
  list<bit> Matches = [!match(s, "^b(an)+a$"), !match(s, "a{2}"), !match(s, "[]x\\]"), !match(s # ".", "a\\.")];
  string Joined = !interleave([s, "split"], "\t") # "\"" "'";
  string Code = !strconcat(s, c);
  string Shown = !repr([s]) # !cast<string>(!size(s));
}
def words : Words<"banana", [{ if (a) { b; } }]>;

class Lists<list<int> l> {
  list<int> Picked = l[3...2, 0] # l[1,] # [l[0], !head(l)];
  list<list<int>> Made = [!tail(l), !range(l), !range(9, !size(l), -2), !listsplat(l[1], 2), !listremove(l, [5, 9])];
  list<int> Flat = !listflatten([l, []<int>, !listconcat(l, [0], [1])]);
  list<string> Odd = !foreach(x, !filter(y, l, !and(y, 1)), "#" # x);
  int Total = !foldl(0, l, sum, x, !add(sum, x));
  string Digits = !foldl("=", l, text, x, text # x);
  list<int> Doubled = !foldl([]<int>, l, all, x, !listconcat(all, [x, x]));
}
def lists : Lists<[5, 6, 7, 8]>;

class Dags<dag d, Verb v> {
  dag Joined = !con(d, (? $more), !dag(stir, [1, 2], ["a", ?]));
  dag Swapped = !foreach(part, (stir pour, (pour stir)), !subst(stir, v, part));
  list<dag> Changed = [!setdagop(d, v), !setdagopname(d, "top"), !setdagarg(d, "milk", 2), !setdagname(d, 1, "salt")];
  Verb Operator = !getdagop<Verb>(d);
  list<string> Names = [!getdagopname(d), !getdagname(d, 0), !getdagarg<string>(d, 1), !getdagarg<string>(d, "milk")];
  list<int> Facts = [!size(d), !isa<Verb>(!getdagop(d)), !isa<int>(v), !exists<Verb>(!cast<string>(v))];
}
def dags : Dags<(stir:$pot 1:$milk, "pinch"), pour>;
