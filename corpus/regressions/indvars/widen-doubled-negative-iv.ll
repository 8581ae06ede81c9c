; verify-pass case, format 1
; command: verify-pass indvars %s
; expect: proved
; note: LLVM 19 miscompiles this. Widening k+k for a negative counter extends the two operands as if only one were the counter.

target datalayout = "e-n8:16:32:64"
define i64 @sum_doubled() {
entry:
  br label %loop
loop:
  %k = phi i32 [ -40, %entry ], [ %k.next, %loop ]
  %t = phi i64 [ 0, %entry ], [ %t.next, %loop ]
  %twice = add i32 %k, %k
  %wide = zext i32 %twice to i64
  %t.next = xor i64 %t, %wide
  %k.next = add i32 %k, 1
  %more = icmp ne i32 %k.next, -37
  br i1 %more, label %loop, label %done
done:
  ret i64 %t.next
}
