# awk -v shape=NAME -v n=SIZE -f shapes.awk: prints IR of one extreme shape, as a front end writes it.
# With -v select=1 the last function gets a select, as something for a reduction to keep.
function open_function(name) {
  print "define i32 @" name "(i32 noundef %x, ptr noundef %p, " ref " %o) gc \"statepoint-example\" {\nentry:"
  print "  %s = alloca i32\n  store i32 %x, ptr %s"
}
function bump(slot, i) {
  printf "  %%a%s = load i32, ptr %s\n  %%b%s = add i32 %%a%s, %d\n  store i32 %%b%s, ptr %s\n", i, slot, i, i, i + 1, i, slot
}
function open_if(i) {
  printf "  %%c%d = icmp ult i32 %%x, %d\n  br i1 %%c%d, label %%then%d, label %%join%d\nthen%d:\n", i, i, i, i, i, i
}
function close_if(i) { printf "  br label %%join%d\njoin%d:\n", i, i }
function maybe(slot, i) { open_if(i); bump(slot, i); close_if(i) }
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
function observe(slot, i) { printf "  %%l%d = load i32, ptr %s\n  store volatile i32 %%l%d, ptr %%p\n", i, slot, i }
function plant(value) {
  print "  %odd = trunc i32 %x to i1\n  %picked = select i1 %odd, i32 " value ", i32 -7\n  call void @use(i32 %picked)"
}
function close_function(plants) {
  print "  %r = load i32, ptr %s"
  if (plants) plant("%r")
  print "  ret i32 %r\n}"
}

BEGIN {
  print "target datalayout = \"e-i64:64-n8:16:32:64\"\ndeclare void @poll()\ndeclare void @use(i32)"
  ref = "ptr addrspace(1)"
  for (i = 0; i < n && shape == "places"; i++) printf "@g%d = global i32 0\n", i
  if (shape == "functions") {
    for (f = 0; f < n; f++) {
      open_function("f" f); slots("i", 1); open_loop(0); maybe("%s", 1); print "  call void @poll()"; close_loop(0)
      close_function(select && f == n - 1)
    }
    exit
  }
  open_function("f")
  # A run that fills all of the array has too many steps to reach a fault at the end.
  early = shape == "array"
  if (select && early) plant("%x")
  if (shape == "blocks") for (i = 0; i < n; i++) { bump("%s", i); printf "  br label %%next%d\nnext%d:\n", i, i }
  if (shape == "one-block") for (i = 0; i < n; i++) bump("%s", i)
  if (shape == "phi-chain") for (i = 0; i < n; i++) maybe("%s", i)
  if (shape == "slots") {
    slots("v", n)
    for (i = 0; i < n; i++) printf "  store i32 %d, ptr %%v%d\n", i, i
    print "  %c = icmp eq i32 %x, 0\n  br i1 %c, label %then, label %join\nthen:"
    for (i = 0; i < n; i++) bump("%v" i, i)
    print "  br label %join\njoin:"
    for (i = 0; i < n; i++) observe("%v" i, i)
  }
  # Each slot is live through all the blocks.
  if (shape == "long-lives") {
    slots("v", n)
    for (i = 0; i < n; i++) printf "  store i32 %d, ptr %%v%d\n", i, i
    for (i = 0; i < n; i++) maybe("%v" i, i)
    for (i = 0; i < n; i++) observe("%v" i, i)
  }
  # Each phi of a header takes the next one's value.
  if (shape == "lagging") {
    slots("i", 1); slots("v", n)
    for (i = 0; i < n; i++) printf "  store i32 %d, ptr %%v%d\n", i, i
    open_loop(0)
    for (i = 1; i < n; i++) printf "  %%a%d = load i32, ptr %%v%d\n  store i32 %%a%d, ptr %%v%d\n", i, i, i, i - 1
    bump("%v" (n - 1), n); close_loop(0); observe("%v0", 0)
  }
  # A loop with a block for each place that licm promotes.
  if (shape == "places") {
    print "  br label %next0\nnext0:"
    for (i = 0; i < n; i++) { bump("@g" i, i); printf "  br label %%next%d\nnext%d:\n", i + 1, i + 1 }
    bump("%s", n)
    printf "  %%more = icmp ult i32 %%b%d, %%x\n  br i1 %%more, label %%next0, label %%exit\nexit:\n", n
  }
  # A derived reference that lives through diamonds with a safepoint in each.
  if (shape == "references") {
    print "  %held = alloca " ref "\n  store " ref " %o, ptr %held"
    for (i = 0; i < n; i++) {
      open_if(i)
      printf "  %%o%d = load %s, ptr %%held\n  %%d%d = getelementptr i8, %s %%o%d, i64 4\n", i, ref, i, ref, i
      printf "  store %s %%d%d, ptr %%held\n  call void @poll()\n", ref, i
      close_if(i)
    }
    print "  %last = load " ref ", ptr %held\n  store i8 0, " ref " %last"
  }
  # Many references cross one safepoint, and each is live through many blocks.
  if (shape == "roots") {
    for (i = 0; i < n; i++) printf "  %%o%d = load volatile %s, ptr %%p\n  br label %%before%d\nbefore%d:\n", i, ref, i, i
    print "  call void @poll()"
    for (i = 0; i < n; i++) printf "  store i8 0, %s %%o%d\n  br label %%after%d\nafter%d:\n", ref, i, i, i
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
  close_function(select && !early)
}
