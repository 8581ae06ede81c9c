; verify-pass case, format 1
; command: verify-pass indvars %s --opt opt-19
; expect: refuted
; kind: wrong-value
; reason: the target returns 40 where the source returns 31
; witness: w1
; known: a fault of LLVM 19
; note: A guard on this iteration's counter is applied to a phi that holds last iteration's counter.

define i16 @count_positive_lags() {
entry:
  br label %head

head:
  %step = phi i16 [ 0, %entry ], [ %step.next, %tail ]
  %lag = phi i16 [ 9, %entry ], [ %step, %tail ]
  %hits = phi i16 [ 0, %entry ], [ %hits.next, %tail ]
  %warm = icmp ne i16 %step, 0
  br i1 %warm, label %test, label %tail

test:
  %pos = icmp sgt i16 %lag, 0
  %inc = select i1 %pos, i16 10, i16 1
  %more = add i16 %hits, %inc
  br label %tail

tail:
  %hits.next = phi i16 [ %more, %test ], [ %hits, %head ]
  %step.next = add i16 %step, 1
  %last = icmp eq i16 %step, 4
  br i1 %last, label %done, label %head

done:
  ret i16 %hits.next
}
