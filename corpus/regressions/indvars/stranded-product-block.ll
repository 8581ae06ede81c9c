; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; reason: the checker aborted where a guess about rotation left product blocks unreachable

define void @f20593(i1 %c, i8 %x) {
entry:
  br label %loop1

body:
  %add = add i8 %phi, 1
  br label %loop

body1:
  br label %loop

body2:
  br i1 %c, label %body3, label %body

loop:
  %phi = phi i8 [ 0, %loop1 ], [ 0, %body1 ], [ %add, %body ], [ %add1, %body3 ]
  %cmp = icmp uge i8 %phi, %x
  br i1 %cmp, label %loop1, label %body2

body3:
  %add1 = add i8 %phi, 1
  br label %loop

loop1:
  br i1 %c, label %loop, label %body1
}
