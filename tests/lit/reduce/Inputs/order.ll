define i8 @f(i8 %x) {
  %a = sub i8 %x, 1
  %c = or i8 %a, 8
  %b = and i8 %c, %x
  ret i8 %b
  uselistorder i8 %x, { 1, 0 }
}
