; verify-pass case, format 1
; command: verify-pass rewrite-statepoints-for-gc %s --opt opt-16
; expect: refuted
; kind: wrong-call
; reason: argument 1 of the call of @second_field is passed in another way in the target
; witness: w1/a,i64:0x1000000000@1/o,,0x1000000000,32,0,0
; known: a fault of LLVM 16
; note: Argument attributes are lost when the call becomes a statepoint, so a byval record is passed as a plain pointer.

define i64 @forward(ptr %rec) gc "statepoint-example" {
entry:
  %r = call i64 @second_field(ptr byval([4 x i64]) align 8 %rec)
  ret i64 %r
}

declare i64 @second_field(ptr byval([4 x i64]) align 8)
