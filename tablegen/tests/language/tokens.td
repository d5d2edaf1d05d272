/* Tokens that are easy to confuse, /* a nested comment */ and the preprocessor. */
#define FIRST
#ifdef FIRST // a comment may follow
  #ifndef FIRST
    this text is never read, "not even this
  #else
    def 3d { int hex = 0xFFFFFFFFFFFFFFFF; int signed = +4; int letter = -9223372036854775808; }
  #endif
#else
  #define SECOND
#endif
#ifdef SECOND
def absent;
#endif

def spacing {
  list<bits<2>> NotCode = [ {1, 0}, {0, 1} ];
  list<bits<2>> Range = NotCode /* between */ [ 1 - 0 ] ;
  string Slashes = "// not a comment, /* nor this */ #ifdef";
  code Block = [{
#endif "quoted" \n größer
  }];
  int defined = 1;
  int including = defined;
}
foreach i = 0-1 in def inner#i#x { string Text = i#; }
