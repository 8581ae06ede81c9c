; verify-pass case, format 1
; command: verify-pass compare %s
; expect: refuted
; kind: wrong-value
; reason: the target returns 128 where the source returns -32640
; witness: w1/a,i16:257
; known: the pair is wrong
; note: The closed form halves a product that has already wrapped.

define i16 @src(i16 noundef %n) {
entry:
  br label %head

head:
  %i = phi i16 [ 0, %entry ], [ %i.next, %body ]
  %sum = phi i16 [ 0, %entry ], [ %sum.next, %body ]
  %more = icmp ult i16 %i, %n
  br i1 %more, label %body, label %exit

body:
  %sum.next = add i16 %sum, %i
  %i.next = add i16 %i, 1
  br label %head

exit:
  ret i16 %sum
}

define i16 @tgt(i16 noundef %n) {
entry:
  %last = add i16 %n, -1
  %product = mul i16 %n, %last
  %sum = lshr i16 %product, 1
  ret i16 %sum
}
