; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 22 miscompiles this. A guarded division is expanded before the loop because its divisor is known non-zero, though it may be poison.

declare i16 @llvm.ctlz.i16(i16, i1)
define i16 @per_digit(i16 noundef %x, i16 noundef %n) {
entry:
  %lead = call i16 @llvm.ctlz.i16(i16 %x, i1 true)
  %den = add i16 %lead, 2
  %none = icmp eq i16 %x, 0
  br label %head
head:
  %i = phi i16 [ 0, %entry ], [ %i.next, %tail ]
  br i1 %none, label %empty, label %tail
tail:
  %q = udiv i16 %n, %den
  %i.next = add i16 %i, 1
  %end = icmp eq i16 %i.next, 3
  br i1 %end, label %done, label %head
empty:
  ret i16 0
done:
  ret i16 %q
}
