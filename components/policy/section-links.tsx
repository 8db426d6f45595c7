import { sectionId } from "@/components/ui/page";

/** The way down a page of many sections, by their titles. */
export function SectionLinks({ titles }: { titles: string[] }) {
  return (
    <nav aria-label="On this page" className="flex flex-wrap gap-x-4 text-muted text-xs">
      {titles.map((title) => (
        <a key={title} href={`#${sectionId(title)}`} className="py-1.5 hover:text-ink hover:underline">
          {title}
        </a>
      ))}
    </nav>
  );
}
