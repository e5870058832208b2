vim9script
# The least that Vim can do for a case: the baseline of the editors' benchmark.
# Prints the seconds that the cases in cases.json take, and their checksum.

def Run()
  const cases: list<list<any>> = json_decode(readfile('cases.json')[0])
  const start = reltime()
  var sum = 0
  for [text, caret] in cases
    setline(1, text)
    cursor(1, caret + 1)
    normal! diw
    if len(getline(1, '$')[0]) < len(text)
      sum += col('.') - 1
    endif
  endfor
  writefile([printf('%f %d', reltimefloat(reltime(start)), sum)], '/dev/stdout', 'abS')
enddef

Run()
qall!
