// The dependencies that `s_delay_alu` announces, from gfx11 on.

let DrainedBy = [VectorMemory, DataShare] in {
  def TranscendentalPipe : DelayPipe<[Transcendental, Matrix], [VectorAlu], 5, 3>;
  def VectorPipe : DelayPipe<[VectorAlu], [VectorAlu], 1, 4>;
}
let CountsCycles = true in def ScalarPipe : DelayPipe<[ScalarAlu], [ScalarAlu, VectorAlu], 9, 3>;

def AluDelays : Delays<S_DELAY_ALU, [TranscendentalPipe, VectorPipe, ScalarPipe]> {
  let DistancePosition = 4;
  let MaxDistance = 5;
  let SecondPosition = 7;
}
