/** From the page: the stage that it wants, when it loads and at each click. */
export interface Choice {
  stage: string;
}

/** To the page: all that it shows. */
export interface View {
  stages: { name: string; description: string }[];
  stage: string;
  /** Which file the text is about, and how much of it. */
  subject: string;
  text: string;
  /** Whether the text says why the stage cannot be shown. */
  isProblem: boolean;
}
