; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-16
; expect: refuted
; kind: more-poison
; reason: the target returns poison where the source returns -32762
; witness: w1/a,i16:1,i16:32767,i64:0x800000000@1/o,,0x800000000,2,0,0
; known: a fault of LLVM 16
; note: The expander reuses an existing instruction for an exit value although one of its operands has nsw.

define i16 @final_offset(i16 noundef %a, i16 noundef %b, ptr noundef %side) {
entry:
  %strict = add nsw i16 %a, %b
  %ahead = add i16 %strict, 6
  %loose = add i16 %a, %b
  br label %loop

loop:
  %shadow = phi i16 [ %ahead, %entry ], [ %shadow.next, %loop ]
  %i = phi i16 [ 0, %entry ], [ %i.next, %loop ]
  %acc = phi i16 [ %loose, %entry ], [ %acc.next, %loop ]
  store i16 %shadow, ptr %side, align 2
  %shadow.next = add i16 %shadow, 5
  %acc.next = add i16 %acc, 2
  %i.next = add i16 %i, 1
  %end = icmp eq i16 %i.next, 3
  br i1 %end, label %done, label %loop

done:
  ret i16 %acc.next
}
