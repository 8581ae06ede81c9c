# awk -v shape=NAME -v n=SIZE -f shapes.awk: prints IR of one extreme shape, as a front end writes it.
function open_function(name) {
  print "define i32 @" name "(i32 noundef %x, ptr noundef %p) gc \"statepoint-example\" {\nentry:"
  print "  %s = alloca i32\n  store i32 %x, ptr %s"
}
function bump(slot, i) {
  printf "  %%a%s = load i32, ptr %s\n  %%b%s = add i32 %%a%s, %d\n  store i32 %%b%s, ptr %s\n", i, slot, i, i, i + 1, i, slot
}
function maybe(slot, i) {
  printf "  %%c%d = icmp ult i32 %%x, %d\n  br i1 %%c%d, label %%then%d, label %%join%d\nthen%d:\n", i, i, i, i, i, i
  bump(slot, i)
  printf "  br label %%join%d\njoin%d:\n", i, i
}
function open_loop(i) {
  printf "  store i32 0, ptr %%i%d\n  br label %%head%d\nhead%d:\n  %%k%d = load i32, ptr %%i%d\n", i, i, i, i, i
  printf "  %%c%d = icmp slt i32 %%k%d, %%x\n  br i1 %%c%d, label %%body%d, label %%exit%d\nbody%d:\n", i, i, i, i, i, i
  printf "  %%w%d = sext i32 %%k%d to i64\n  %%q%d = getelementptr inbounds i32, ptr %%p, i64 %%w%d\n", i, i, i, i
  printf "  store i32 %%x, ptr %%q%d\n", i
}
function close_loop(i) {
  printf "  %%n%d = add nsw i32 %%k%d, 1\n  store i32 %%n%d, ptr %%i%d\n  br label %%head%d\nexit%d:\n", i, i, i, i, i, i
}
function slots(prefix, count,    i) { for (i = 0; i < count; i++) printf "  %%%s%d = alloca i32\n", prefix, i }
function close_function() { print "  %r = load i32, ptr %s\n  ret i32 %r\n}" }

BEGIN {
  print "target datalayout = \"e-i64:64-n8:16:32:64\"\ndeclare void @poll()"
  if (shape == "functions") {
    for (f = 0; f < n; f++) {
      open_function("f" f); slots("i", 1); open_loop(0); maybe("%s", 1); print "  call void @poll()"; close_loop(0); close_function()
    }
    exit
  }
  open_function("f")
  if (shape == "blocks") for (i = 0; i < n; i++) { bump("%s", i); printf "  br label %%next%d\nnext%d:\n", i, i }
  if (shape == "one-block") for (i = 0; i < n; i++) bump("%s", i)
  if (shape == "phi-chain") for (i = 0; i < n; i++) maybe("%s", i)
  if (shape == "slots") {
    slots("v", n)
    for (i = 0; i < n; i++) printf "  store i32 %d, ptr %%v%d\n", i, i
    print "  %c = icmp eq i32 %x, 0\n  br i1 %c, label %then, label %join\nthen:"
    for (i = 0; i < n; i++) bump("%v" i, i)
    print "  br label %join\njoin:"
    for (i = 0; i < n; i++) printf "  %%l%d = load i32, ptr %%v%d\n  store volatile i32 %%l%d, ptr %%p\n", i, i, i
  }
  if (shape == "loops" || shape == "nest") {
    slots("i", n)
    for (i = 0; i < n; i++) { open_loop(i); bump("%s", i); if (shape == "loops") close_loop(i) }
    for (i = n - 1; i >= 0 && shape == "nest"; i--) close_loop(i)
  }
  if (shape == "counters" || shape == "exits") {
    slots("i", 1); slots("v", n)
    for (i = 0; i < n; i++) printf "  store i32 %d, ptr %%v%d\n", i, i
    open_loop(0)
    for (i = 1; i < n; i++) {
      bump(shape == "exits" ? "%s" : "%v" i, i)
      printf "  %%w%d = sext i32 %%a%d to i64\n  %%q%d = getelementptr i1, ptr %%p, i64 %%w%d\n  %%t%d = load volatile i1, ptr %%q%d\n", i, i, i, i, i, i
      if (shape == "exits") printf "  br i1 %%t%d, label %%exit0, label %%stay%d\nstay%d:\n", i, i, i
    }
    close_loop(0)
  }
  if (shape == "switch") {
    print "  switch i32 %x, label %join ["
    for (i = 0; i < n; i++) printf "    i32 %d, label %%case%d\n", i, i
    print "  ]"
    for (i = 0; i < n; i++) { printf "case%d:\n", i; bump("%s", i); print "  br label %join" }
    print "join:"
  }
  if (shape == "array") {
    printf "  %%array = alloca [%d x i32]\n  call void @llvm.memset.p0.i64(ptr %%array, i8 0, i64 %d, i1 false)\n", n * 1000, n * 4000
    for (i = 0; i < n; i++) { printf "  %%e%d = getelementptr i32, ptr %%array, i64 %d\n", i, i * 1000; bump("%e" i, i) }
    printf "  store i32 %%b%d, ptr %%s\n", n - 1
  }
  print "  call void @poll()"
  close_function()
}
