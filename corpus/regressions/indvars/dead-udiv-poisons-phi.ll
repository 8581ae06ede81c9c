; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 19 miscompiles this. SCEV describes a phi by shifting its back-edge value one iteration back, so a division by zero that never runs corrupts the start value.

define i8 @first_share(i8 noundef %bonus) {
entry:
  br label %head
head:
  %heads = phi i8 [ 1, %entry ], [ %heads.next, %retry ]
  %carry = phi i8 [ 0, %entry ], [ %spill, %retry ]
  %owes = icmp ne i8 %carry, 0
  %fee = select i1 %owes, i8 99, i8 11
  %share = udiv i8 48, %heads
  %rest = urem i8 %share, 6
  %uneven = icmp ne i8 %rest, 0
  br i1 %uneven, label %retry, label %done
retry:
  %heads.next = add i8 %heads, 1
  %spill = udiv i8 %heads, 0
  br label %head
done:
  %total = add i8 %fee, %bonus
  ret i8 %total
}
