define i8 @first(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
define i8 @aborts(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
define i8 @exits(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
define i8 @hangs(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
define i8 @eats(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
define i8 @breaks(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
define i8 @last(i8 %x) {
  %slot = alloca i8
  store i8 %x, ptr %slot
  %y = load i8, ptr %slot
  ret i8 %y
}
