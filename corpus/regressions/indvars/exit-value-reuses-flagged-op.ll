; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 16 miscompiles this. The expander reuses an existing instruction for an exit value although one of its operands has nsw.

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
  store i16 %shadow, ptr %side
  %shadow.next = add i16 %shadow, 5
  %acc.next = add i16 %acc, 2
  %i.next = add i16 %i, 1
  %end = icmp eq i16 %i.next, 3
  br i1 %end, label %done, label %loop
done:
  ret i16 %acc.next
}
