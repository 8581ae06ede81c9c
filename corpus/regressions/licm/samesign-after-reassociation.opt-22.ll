; verify-pass case, format 1
; command: verify-pass licm %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (branch on poison) where the source returns 20
; witness: w1/a,i8:-1
; known: a fault of LLVM 22
; note: Moving a constant from one side of a compare to the other keeps samesign, which no longer holds for the new operands.

define i8 @climb(i8 noundef %from) {
entry:
  br label %loop

loop:
  %k = phi i8 [ %from, %entry ], [ %k.next, %loop ]
  %k.next = add nsw i8 %k, 7
  %ahead = add nsw i8 %k, 20
  %go = icmp samesign slt i8 %ahead, 30
  br i1 %go, label %loop, label %done

done:
  ret i8 %k.next
}
